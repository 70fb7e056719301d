if ! "$BENCHED_HOME/bin/benched" --version 2>/dev/null; then
  sources=$(mktemp -d)
  git init -q "$sources"
  git -C "$sources" fetch -q --depth 1 "$BENCHED_URL" "$BENCHED_COMMIT"
  git -C "$sources" checkout -q "$BENCHED_COMMIT"
  "$sources/dev" package
  mkdir -p "$BENCHED_HOME"
  tar -xzf "$sources"/build/release/packages/benched-*.tar.gz --strip-components=1 -C "$BENCHED_HOME"
fi
