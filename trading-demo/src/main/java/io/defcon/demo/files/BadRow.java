package io.defcon.demo.files;

/** A mistake whose line is known, on its way to where the file is. */
final class BadRow extends RuntimeException {
  private static final long serialVersionUID = 1L;

  BadRow(long line, String problem) {
    super(line + ": " + problem, null, false, false);
  }
}
