- if: ${{ !cancelled() && steps.builds.outcome == 'success' }}
  uses: actions/cache/save@v6
  with:
    path: ~/.cache/benched
    key: ${{ steps.builds.outputs.cache-primary-key }}
