package io.defcon.internal.unit;

import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.internal.site.Anchor;
import io.defcon.internal.spi.Overrun;
import io.defcon.internal.spi.Stop;
import io.defcon.internal.spi.Text;
import java.util.Map;
import java.util.stream.Stream;

/** A cell, as its stand-in sees it. */
record CellAnchor(Cell cell) implements Anchor {
  @Override
  public Limits limits() {
    return cell.quota.limits();
  }

  @Override
  public Map<String, Object> config() {
    return cell.config;
  }

  @Override
  public boolean isSimulated() {
    return cell.worker.dispatcher().clock().isVirtual();
  }

  @Override
  public long nanoTime() {
    return cell.nanoTime();
  }

  @Override
  public long nextSeed() {
    return cell.nextSeed();
  }

  @Override
  public void denied(String message) {
    cell.denied(Text.clip(message));
  }

  @Override
  public void overran(Limit limit) {
    cell.markOverrun(
        Stream.of(Overrun.values())
            .filter(kind -> Overruns.limit(kind) == limit)
            .findAny()
            .orElse(Overrun.CPU));
  }

  @Override
  public boolean hasOverrun() {
    return cell.overrun() != null;
  }

  @Override
  public boolean isStop(Throwable thrown) {
    return thrown.getClass() == Stop.class;
  }

  @Override
  public void lose(Throwable cause) {
    cell.worker.post(() -> cell.fail(cause));
  }
}
