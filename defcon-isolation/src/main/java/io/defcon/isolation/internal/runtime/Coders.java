package io.defcon.isolation.internal.runtime;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;

/**
 * What stands in for the coders that {@link Charset} keeps for each thread. The aspect calls this.
 */
public final class Coders {
  private Coders() {}

  /** {@link Charset#decode}. */
  public static CharBuffer decode(Charset charset, ByteBuffer bytes) {
    try {
      return charset
          .newDecoder()
          .onMalformedInput(CodingErrorAction.REPLACE)
          .onUnmappableCharacter(CodingErrorAction.REPLACE)
          .decode(bytes);
    } catch (CharacterCodingException e) {
      throw new AssertionError("A coder that replaces has reported an error.", e);
    }
  }

  /** {@link Charset#encode(CharBuffer)}. */
  public static ByteBuffer encode(Charset charset, CharBuffer text) {
    try {
      return charset
          .newEncoder()
          .onMalformedInput(CodingErrorAction.REPLACE)
          .onUnmappableCharacter(CodingErrorAction.REPLACE)
          .encode(text);
    } catch (CharacterCodingException e) {
      throw new AssertionError("A coder that replaces has reported an error.", e);
    }
  }
}
