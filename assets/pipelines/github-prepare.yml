- name: Install what the build needs
  run: |
    sudo apt-get update -qq
    sudo apt-get install -y -qq @PACKAGES@
    echo /usr/lib/ccache >>"$GITHUB_PATH"
    echo "CCACHE_DIR=$HOME/.cache/benched/ccache" >>"$GITHUB_ENV"
@INSTALL_STEPS@
- if: steps.benched.outputs.cache-hit != 'true'
  uses: actions/cache/save@v6
  with:
    path: ${{ runner.temp }}/benched
    key: ${{ steps.benched.outputs.cache-primary-key }}
- id: builds
  uses: actions/cache/restore@v6
  with:
    path: ~/.cache/benched
    key: builds-${{ runner.arch }}-${{ github.run_id }}-${{ github.run_attempt }}
    restore-keys: builds-${{ runner.arch }}-
