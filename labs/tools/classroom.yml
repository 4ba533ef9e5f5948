# Grades each push. The run is green for full marks, and its summary gives each reason for a loss.
# Students can edit all of this, so take the marks that count from `cutor grade` on your own copy.
name: Grade
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - name: Install cutor
        run: sudo bash .github/cutor/install-cutor.sh
      - name: Grade
        shell: bash
        run: cutor grade .github/cutor/labs/* . | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
