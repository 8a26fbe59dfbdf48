package io.defcon.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** Needs Chromium and its driver, where Debian puts them. */
@EnabledIfSystemProperty(named = "defcon.browser", matches = "true")
@Tag("slow")
class ReportInBrowserTest extends DemoRuns {
  private static final String SYMBOL = "\"><IMG SRC=X>&LT;";
  private static final String LOGGED = "</li><script>document.title='run'</script>";

  private ChromeDriver browser;
  private JsonNode summary;

  @BeforeEach
  void openTheReport() throws IOException {
    Path page = folder.resolve("out.html");
    String jar = strategy("c.log(\"" + LOGGED + "\");");
    summary =
        demo(
                "--ticks",
                market(SYMBOL),
                "--pair",
                SYMBOL + "/B",
                "--traders",
                "20",
                "--window",
                "50",
                "--strategy",
                jar,
                "--json",
                "--report",
                page.toString())
            .json();
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(new File("/usr/bin/chromedriver"))
                .build(),
            new ChromeOptions()
                .setBinary("/usr/bin/chromium")
                .addArguments(
                    "--headless",
                    "--no-sandbox",
                    "--disable-dev-shm-usage",
                    "--host-resolver-rules=MAP * ~NOTFOUND"));
    browser.get(page.toUri().toString());
  }

  @AfterEach
  void quit() {
    if (browser != null) {
      browser.quit();
    }
  }

  private List<WebElement> all(String selector) {
    return browser.findElements(By.cssSelector(selector));
  }

  private List<String> texts(String selector) {
    return all(selector).stream().map(WebElement::getText).toList();
  }

  /** What each party saw of a part: its trader, broker, clerk, rival, regulator and rogue. */
  private List<String> sights(String part) {
    return browser
        .findElements(By.xpath("(//tr[th='" + part + "'])[1]/td[position() > 2]"))
        .stream()
        .map(cell -> cell.getDomAttribute("class"))
        .toList();
  }

  @Test
  void textStaysTextAndNothingIsFetched() {
    assertThat(browser.getTitle()).isEqualTo(SYMBOL + " against B · DEFCON");
    assertThat(texts("h1")).containsExactly(SYMBOL + " against B");
    assertThat(texts("#log li")).containsExactly("strategy: " + LOGGED);
    assertThat(texts("#order td")).contains(SYMBOL);
    assertThat(all("img, script, link, [src], [href]")).isEmpty();
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
  }

  @Test
  void thePageShowsTheRunAndFitsAPhone() {
    assertThat(all(".trace"))
        .hasSizeGreaterThan(5)
        .allMatch(line -> line.getRect().getWidth() > 500);
    assertThat(List.of(".buy", ".sell", ".entry", ".exit"))
        .allMatch(kind -> all("#market figure > svg " + kind).size() > 5);
    assertThat(
            texts("#latency .strong").stream()
                .mapToLong(count -> Long.parseLong(count.replace(",", "")))
                .sum())
        .isEqualTo(summary.get("trades").asLong());
    assertThat(texts("#flow text"))
        .contains(
            String.format(Locale.ROOT, "order %,d", summary.get("orders").asLong()), "tick 6,000");
    assertThat(sights("name"))
        .containsExactly("wrote", "hidden", "reads", "hidden", "hidden", "hidden");
    assertThat(sights("side"))
        .containsExactly("wrote", "reads", "reads", "hidden", "hidden", "hidden");
    assertThat(sights("buyName"))
        .containsExactly("reads", "hidden", "reads", "hidden", "hidden", "hidden");
    assertThat(sights("buyRef")).containsOnly("reads");

    browser.manage().window().setSize(new Dimension(400, 800));
    assertThat(browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
        .isEqualTo(true);
  }
}
