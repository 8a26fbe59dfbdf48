package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class Utf8Test extends Feature {
  @Test
  void textIsEncodedAndDecoded() throws Exception {
    assertUnchanged(
        "",
        """
        var utf8 = java.nio.charset.StandardCharsets.UTF_8;
        String text = "caf\\u00e9 \\ud83d\\ude00 \\ud83d";
        say(text.getBytes(utf8), new String(text.getBytes("UTF-8"), utf8), new String(new byte[] {-1}, utf8), text.codePoints().count());
        say(utf8.decode(utf8.encode(text)), utf8.encode(java.nio.CharBuffer.wrap("x")).remaining(), java.nio.charset.Charset.forName("utf8") == utf8);
        say(tried(() -> utf8.newDecoder().decode(java.nio.ByteBuffer.wrap(new byte[] {-1}))), java.text.Normalizer.normalize(text, java.text.Normalizer.Form.NFD).length());
        say(new java.io.InputStreamReader(new java.io.ByteArrayInputStream(new byte[] {-61, -87}), utf8).read());
        """);
  }
}
