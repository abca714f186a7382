# Tests the firmware in the simulator, and builds its HEX file.
name: picpy
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    env:
      # Where you installed picpy from: a git URL, or the path or URL of its .tgz.
      PICPY_PACKAGE: ${{ vars.PICPY_PACKAGE }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm install --global --install-links "${PICPY_PACKAGE:?set this variable in the repository settings}"
      - run: picpy test --junit out/tests.xml
      - run: picpy build -o out/main.hex --emit html
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: firmware
          path: out
