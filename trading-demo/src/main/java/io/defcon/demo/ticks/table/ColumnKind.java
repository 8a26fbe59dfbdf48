package io.defcon.demo.ticks.table;

import java.text.Normalizer;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a column can hold, and the names that it goes by: in lower case, and with letters alone. */
enum ColumnKind {
  DATE(
      "date day tradedate tradingdate tradingday businessdate observationdate dtyyyymmdd datum fecha data \u65e5\u671f \u65e5\u4ed8 \u0434\u0430\u0442\u0430"),
  TIME(
      "time timestamp datetime dateandtime ts unix unixtime unixtimestamp epoch epochtime opentime tradetime transacttime eventtime tsevent exchangetime localtime localtimestamp timeofday zeit uhrzeit hora heure czas \u65f6\u95f4 \u0432\u0440\u0435\u043c\u044f"),
  ZONE("timezone tz zone"),
  SYMBOL(
      "symbol symbols ticker tickers tickersymbol sym instrument security stock pair currencypair ric"),
  PRICE(
      "price last lastprice tradeprice lasttrade lasttradeprice px lastpx pxlast ltp kurs preis prix precio preco prezzo cours dernier ultimo"),
  CLOSE(
      "close closeprice closing closingprice closelast lastclose settle settlement settlementprice schluss schlusskurs cierre fechamento cloture chiusura zamkniecie \u6536\u76d8 \u6536\u76d8\u4ef7 \u7d42\u5024"),
  MID("mid midprice middle rate value"),
  BID("bid bidprice bestbid bidclose closebid bidpx"),
  ASK("ask askprice bestask askclose closeask askpx offer offerprice"),
  SIZE(
      "size volume vol quantity qty shares lastsize tradesize lastqty volumen wolumen \u6210\u4ea4\u91cf"),
  /** A size, unless another column is: the word may also mean the money. */
  AMOUNT("amount"),
  /** Prices that are not used. */
  BAR(
      "open high low openprice highprice lowprice adjclose adjustedclose closeadj adjusted prevclose previousclose vwap"),
  /** Known, so that it is not taken for a symbol. */
  OTHER(
      "skip ignore index id no row unnamed per openint openinterest tickvol spread flags change exchange closetime bidsize asksize");

  private static final Map<String, ColumnKind> BY_NAME =
      Stream.of(values())
          .flatMap(field -> Stream.of(field.names.split(" ")).map(name -> Map.entry(name, field)))
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  private final String names;

  ColumnKind(String names) {
    this.names = names;
  }

  static @Nullable ColumnKind named(String name) {
    return BY_NAME.get(
        Normalizer.normalize(name, Normalizer.Form.NFD)
            .replaceAll("\\P{L}", "")
            .toLowerCase(Locale.ROOT));
  }

  boolean isTime() {
    return this == DATE || this == TIME;
  }

  boolean isPrice() {
    return this == PRICE || this == CLOSE || this == MID || this == BID || this == ASK;
  }
}
