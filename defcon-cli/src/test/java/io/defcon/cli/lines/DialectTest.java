package io.defcon.cli.lines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.Tag;
import io.defcon.cli.text.Location;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Where the command's JSON differs from the gateway's, whose module has a test of this name. */
class DialectTest {
  private final Defcon defcon = Defcon.builder().build();
  private final Port port = defcon.openPort("in", Label.PUBLIC);
  private final Tag tag = defcon.createTag("t");

  record Stop(String city) {}

  @AfterEach
  void close() {
    defcon.close();
  }

  private Event read(String line) {
    return new EventReader(Map.of("t", tag))
        .read(line.replace('`', '"'), Location.of("in"), port.createEvent());
  }

  private String written(Event event) {
    return new EventWriter(Map.of("t", tag))
        .write(port.parts(event).stream().collect(Collectors.groupingBy(Part::name)))
        .replace('"', '`');
  }

  private String writtenValue(Object value) {
    Event event = port.createEvent();
    event.addPart("a", value);
    return written(event);
  }

  @Test
  void aDollarMarksATagOrVersionsAndIsDoubledInAKey() {
    String line = "{`$$a`:{`$versions`:[{`$tag`:`t`},{`$$tag`:`t`}]}}";

    assertThat(port.parts(read(line)))
        .allMatch(part -> part.name().equals("$a"))
        .extracting(Part::data)
        .containsExactly(tag, Map.of("$tag", "t"));
    assertThat(written(read(line))).isEqualTo(line);
  }

  @Test
  void aNullIsLeftOutOfAnObjectAndOfVersionsAndRefusedInAnArray() {
    assertThat(written(read("{`a`:{`$versions`:[null,{`$tag`:`t`,`c`:null}]},`b`:null}")))
        .isEqualTo("{`a`:{`$$tag`:`t`}}");
    assertThatThrownBy(() -> read("{`a`:[null]}")).hasMessageContaining("an array holds null");
  }

  @Test
  void aKeyHas50000CharactersAndANumber1000DigitsWithItsExponent() {
    assertThat(port.parts(read("{`a`:{`" + "k".repeat(50_000) + "`:1}}"))).hasSize(1);
    assertThatThrownBy(() -> read("{`a`:" + "9".repeat(1_000) + "e5}"))
        .hasMessageContaining("exceeds the maximum");
  }

  @Test
  void aRecordAndAConstantAreTextAndALabelAnObject() {
    assertThat(writtenValue(List.of(new Stop("Ulm"), ChronoUnit.DAYS, Label.secret(tag))))
        .isEqualTo("{`a`:[`Stop[city=Ulm]`,`Days`,{`integrity`:[],`secrecy`:[{`$tag`:`t`}]}]}");
  }

  @Test
  void whatATerminalCouldActOnIsEscaped() {
    assertThat(writtenValue("\n\u007f\u200b😀é"))
        .isEqualTo("{`a`:`\\n\\u007F\\u200b\\ud83d\\ude00é`}");
  }

  @Test
  void allIsWrittenThatFitsTheCharactersOfALine() {
    int room = LineReader.MAX_BYTES - "{`a`:``}".length();

    assertThat(writtenValue(BigInteger.TEN.pow(20_000))).hasSize(20_007);
    assertThat(writtenValue("字".repeat(room))).hasSize(LineReader.MAX_BYTES);
    assertThatThrownBy(() -> writtenValue("x".repeat(room + 1))).hasMessageContaining("over 1 MiB");
  }
}
