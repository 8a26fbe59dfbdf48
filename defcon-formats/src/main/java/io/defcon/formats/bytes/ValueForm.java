package io.defcon.formats.bytes;

import java.util.List;

/** The first byte of a value. The order is part of the wire format. */
enum ValueForm {
  ABSENT,
  FALSE,
  TRUE,
  LONG,
  INTEGER,
  DOUBLE,
  LATIN_1,
  UTF_16,
  BYTES,
  BIG_INTEGER,
  COMPOUND,
  LIST,
  SET,
  MAP,
  TAG,
  LABEL,
  ENUM,
  RECORD,
  UNSHARED,
  EARLIER;

  /** What each value adds to the weight of its message, besides its bytes. */
  static final int WEIGHT = 48;

  /** Shorter text is written out each time that it occurs. */
  static final int LONG_TEXT = 32;

  static final List<ValueForm> ALL = List.of(values());

  @SuppressWarnings("EnumOrdinal")
  byte code() {
    return (byte) ordinal();
  }
}
