from picpy import u7  # refused: u7
