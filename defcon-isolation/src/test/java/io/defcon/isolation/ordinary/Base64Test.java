package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class Base64Test extends Feature {
  @Test
  void bytesBecomeTextAndBack() throws Exception {
    assertUnchanged(
        "",
        """
        byte[] bytes = {-5, -1, 0, 62};
        say(Base64.getEncoder().encodeToString(bytes), Base64.getUrlEncoder().withoutPadding().encodeToString(bytes), Base64.getMimeDecoder().decode("+/8A\\r\\nPg=="));
        say(HexFormat.of().formatHex(bytes), UUID.fromString("0-0-0-0-1"), tried(() -> Base64.getDecoder().decode("!")));
        """);
  }
}
