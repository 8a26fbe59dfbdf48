package io.defcon.gateway.internal.json;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.common.LimitValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which events a subscription or a policy is for: a list of constraints that must all hold, or a
 * selector.
 *
 * @param pin a field and a value that every matching event has, if that is plain to see
 * @param weight about how many bytes the filter and its place in the index take
 */
public record RequestedFilter(Filter filter, Map.@Nullable Entry<String, Object> pin, long weight) {
  private static final int TERM_BYTES = 96;
  private static final int SELECTOR_CHARACTER_BYTES = 32;
  private static final int MAX_KEY = 1_024;

  public static RequestedFilter of(RequestObject request, LimitValues limits) {
    if (request.has("constraints") == request.has("selector")) {
      throw new HttpProblem(
          400,
          "Give either 'constraints' or 'selector'. For every event, give \"constraints\": [].");
    }
    try {
      return request.has("selector")
          ? selector(request.text("selector"), limits)
          : constraints(request.get("constraints", List.class, "an array"), limits);
    } catch (IllegalArgumentException e) {
      throw HttpProblem.of(e);
    }
  }

  private static RequestedFilter selector(String selector, LimitValues limits) {
    limits.checkSize(
        GatewayLimit.SELECTOR_CHARACTERS,
        selector.length(),
        "The selector is over %,d characters.",
        "Split it into several.");
    if (selector.isBlank()) {
      throw new HttpProblem(400, "The selector is empty. For every event, write TRUE.");
    }
    return new RequestedFilter(
        Filter.parse(selector), null, (long) SELECTOR_CHARACTER_BYTES * selector.length());
  }

  private static RequestedFilter constraints(List<?> constraints, LimitValues limits) {
    Filter all = null;
    Map.Entry<String, Object> pin = null;
    int count = 0;
    long dots = 0;
    for (Object written : constraints) {
      RequestObject constraint = new RequestObject(written, "a constraint", "key", "op", "val");
      count += constraint.all.get("val") instanceof List<?> values ? values.size() : 1;
      limits.checkSize(
          GatewayLimit.CONSTRAINTS, count, "There are over %,d constraints.", "Split them up.");
      String key = constraint.text("key");
      if (key.isEmpty() || key.length() > MAX_KEY) {
        throw new HttpProblem(
            400, "A constraint's 'key' is a name or path of 1 to 1,024 characters.");
      }
      dots += steps(key) - 1;
      Filter one = constraint(key, constraint);
      all = all == null ? one : all.and(one);
      if (pin == null && constraint.text("op").equals("eq") && !key.contains(".")) {
        pin = Map.entry(key, comparable(requireNonNull(constraint.all.get("val"))));
      }
    }
    return new RequestedFilter(all == null ? Filter.any() : all, pin, TERM_BYTES * (count + dots));
  }

  private static Filter constraint(String key, RequestObject constraint) {
    String op = constraint.text("op");
    return switch (op) {
      case "eq" -> Filter.eq(key, simple(constraint.get("val", Object.class, "a value")));
      case "ne" -> Filter.ne(key, simple(constraint.get("val", Object.class, "a value")));
      case "lt" -> Filter.lt(key, number(constraint));
      case "le" -> Filter.le(key, number(constraint));
      case "gt" -> Filter.gt(key, number(constraint));
      case "ge" -> Filter.ge(key, number(constraint));
      case "in" -> {
        List<?> values = constraint.get("val", List.class, "an array");
        if (values.isEmpty()) {
          throw new HttpProblem(400, "An 'in' without values matches nothing. Give it one.");
        }
        yield Filter.in(key, values.stream().map(RequestedFilter::simple).toList());
      }
      case "exists" ->
          !constraint.has("val") || constraint.get("val", Boolean.class, "true or false")
              ? Filter.exists(key)
              : Filter.not(Filter.exists(key));
      default ->
          throw new HttpProblem(
              400,
              "There is no op "
                  + HttpProblem.quote(op)
                  + ". Use eq, ne, lt, le, gt, ge, in or exists.");
    };
  }

  private static Number number(RequestObject constraint) {
    return constraint.get("val", Number.class, "a number, since only those have an order");
  }

  private static Object simple(Object value) {
    if (value instanceof Map || value instanceof List) {
      throw new HttpProblem(
          400,
          "A 'val' is text, a number, true or false. Reach into an object or array with a 'key' such as stops.0.city, or use the op 'in'.");
    }
    return value;
  }

  public static long steps(String path) {
    return 1 + path.chars().filter(letter -> letter == '.').count();
  }

  /** The same object for values that a filter takes as equal, such as 7 and 7.0. */
  public static Object comparable(Object value) {
    if (value instanceof Long whole) {
      return BigDecimal.valueOf(whole).stripTrailingZeros();
    } else if (value instanceof BigInteger whole) {
      return new BigDecimal(whole).stripTrailingZeros();
    }
    return value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value;
  }
}
