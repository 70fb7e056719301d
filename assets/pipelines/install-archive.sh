if ! "$BENCHED_HOME/bin/benched" --version 2>/dev/null; then
  archive=$(mktemp)
  url=${BENCHED_URL:?run benched init --ci again, with --from SOURCE}
  url=$(echo "$url" | sed -E "s/-linux-(x86_64|aarch64)\./-linux-$(uname -m)./")
  curl -fsSL --retry 3 -o "$archive" "$url"
  # There is a checksum for each architecture's package.
  echo "$BENCHED_SHA256" | grep -q "$(sha256sum <"$archive" | cut -c1-64)" ||
    { echo "$url does not match BENCHED_SHA256" >&2 && exit 1; }
  mkdir -p "$BENCHED_HOME"
  tar -xzf "$archive" --strip-components=1 -C "$BENCHED_HOME"
  "$BENCHED_HOME/bin/benched" --version
fi
