package io.hexskew.key;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "2016-11-24T18:05:00Z",
        "2016-11-24t18:05z",
        " 2016-11-24 18:05 ",
        "2016-11-24 18:05:00 UTC",
        "2016-11-24T12:05:00-06:00",
        "2016-11-24 12:05:00-06",
        "2016-11-24 12:05:00 -0600",
        "2016-11-24T23:35:00.000000+05:30",
        "2016-11-24 18:05:00 +0000 UTC",
        "2016-11-24T12:05-06:00[America/Chicago]",
        "2016/11/24 18:05:00",
        "20161124T180500Z",
        "20161124180500",
        "11/24/2016 6:05:00 PM",
        "11/24/16 18:05",
        "24/11/2016, 18:05",
        "24.11.2016 18:05:00",
        "24 Nov 2016 18:05",
        "24-NOV-16 6:05 p.m.",
        "Thu, 24 Nov 2016 18:05:00 GMT",
        "November 24, 2016 at 6:05pm",
        "Thu Nov 24 2016 19:05:00 GMT+0100",
        "24/Nov/2016:12:05:00 -0600",
        "1480010700",
        "1480010700.0",
        "1480010700,0",
        "1.4800107E9",
        "1480010700000",
        "1480010700000000",
        "1480010700000000000"
      })
  void readsEachSpellingOfOneInstant(String text) {
    assertThat(instant(text)).isEqualTo("2016-11-24T18:05:00Z");
  }

  @ParameterizedTest
  @CsvSource({
    "2016-11-24, 2016-11-24T00:00:00Z",
    "20161124, 2016-11-24T00:00:00Z",
    "2016-11-24 12:05 AM, 2016-11-24T00:05:00Z",
    "2016-11-24 12:05 PM, 2016-11-24T12:05:00Z",
    "2016-12-31T23:59:60Z, 2016-12-31T23:59:59Z",
    "2016-11-24T00:04:59.9999Z, 2016-11-24T00:04:59.999Z",
    "1480010700.5, 2016-11-24T18:05:00.500Z",
    "-157680000, 1965-01-02T00:00:00Z",
    "-157680000000, 1965-01-02T00:00:00Z",
    "31536000000, 1971-01-01T00:00:00Z",
    "1/13/69, 1969-01-13T00:00:00Z",
    "1/13/68, 2068-01-13T00:00:00Z",
    "2016112400, 2033-11-20T15:13:20Z"
  })
  void readsTheEdges(String text, String expected) {
    assertThat(instant(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "n/a",
        "Total",
        "18:05",
        "2016-02-30",
        "13/13/2016",
        "2016-11-24 25:00",
        "2016-11-24 18:05 CST",
        "2016-11-24T12:05[America/Chicago]",
        "2016-11-24T18:05+25:00",
        "24 Foo 2016",
        "2016-11-24T",
        "1e99",
        "99999999999999999999",
        "NaN",
        "2016-11-24 123"
      })
  void refusesWhatIsNoTime(String text) {
    assertThat(Times.parse(text)).isNull();
  }

  @Test
  void leavesTheOrderOfDayAndMonthOpenUnlessTheDateProvesIt() {
    ParsedTime open = Times.parse("01/02/2024");
    assertThat(open.provenOrder()).isNull();
    assertThat(open.local(DateOrder.DMY)).isEqualTo("2024-02-01T00:00");
    assertThat(open.local(DateOrder.MDY)).isEqualTo("2024-01-02T00:00");
    assertThat(Times.parse("13/02/2024").provenOrder()).isEqualTo(DateOrder.DMY);
    assertThat(Times.parse("02/13/2024").provenOrder()).isEqualTo(DateOrder.MDY);
    assertThat(Times.parse("02/02/2024").needsOrder()).isFalse();
  }

  private static String instant(String text) {
    ParsedTime parsed = Times.parse(text);
    return parsed
        .local(parsed.dayFirst() == null ? DateOrder.MDY : DateOrder.DMY)
        .atZone(parsed.zone() == null ? ZoneOffset.UTC : parsed.zone())
        .toInstant()
        .toString();
  }
}
