"""From text to columns: the parse, the phrase tree, the markables and the lexicons."""
