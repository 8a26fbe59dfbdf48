package acme

import io.defcon.Filter
import io.defcon.UnitContext
import java.math.BigDecimal
import java.time.Duration
import kotlin.math.sqrt
import kotlin.properties.Delegates
import kotlin.random.Random
import kotlin.time.Duration.Companion.seconds

data class Quote(val symbol: String, val price: BigDecimal = BigDecimal.ONE)

enum class Side(val sign: Int) {
  BUY(1),
  SELL(-1),
}

sealed interface Signal {
  data object Flat : Signal

  data class Enter(val side: Side) : Signal
}

@JvmInline value class Shares(val count: Int)

object Tally {
  var count = 0
  val history: MutableList<Int> by lazy { mutableListOf() }
}

var started = 0

fun describe(signal: Signal) =
  when (signal) {
    Signal.Flat -> "flat"
    is Signal.Enter ->
      when (signal.side) {
        Side.BUY -> "long"
        Side.SELL -> "short"
      }
  }

fun List<Double>.deviation() =
  average().let { mean -> sqrt(sumOf { (it - mean) * (it - mean) } / size) }

class Main : io.defcon.Unit {
  private lateinit var context: UnitContext
  private val greeting by lazy { "made ${++Tally.count}" }
  private var watched by
    Delegates.observable(0) { property, old, new -> say(property.name, old, new) }

  companion object {
    const val LIMIT = 3
    val seen = hashMapOf<String, Int>()
  }

  private fun say(vararg values: Any?) = context.log(values.joinToString(" "))

  override fun start(context: UnitContext) {
    this.context = context
    classes()
    collections()
    text()
    failures()
    context.subscribe(Filter.exists("price")) { say(it.getDouble("price") * Tally.count) }
    context.schedule(Duration.ofSeconds(1)) { say("timer", greeting) }
  }

  private fun classes() {
    val quote = Quote("BAC").copy(price = "13.80".toBigDecimal())
    val (symbol, price) = quote
    say(quote, symbol, price * price, quote == Quote("BAC", BigDecimal("13.80")), quote.hashCode())
    say(
      greeting,
      greeting,
      ++started,
      Shares(2),
      Quote::symbol.get(quote),
      Quote::class.java.simpleName,
    )
    Tally.history += LIMIT
    say(Tally.history, seen.merge("BAC", 1, Int::plus))
    say(
      Side.entries.map { describe(Signal.Enter(it)) },
      describe(Signal.Flat),
      Side.valueOf("SELL").sign,
      enumValues<Side>().size,
    )
    watched = 5
    synchronized(this) { say(90.seconds) }
  }

  private fun collections() {
    val prices = listOf(13.8, 13.9, 14.1, 13.7)
    say(
      prices.deviation(),
      prices.windowed(2),
      prices.zipWithNext { a, b -> b > a },
      prices.maxOrNull(),
      prices.sortedDescending(),
    )
    say(
      (1..10 step 3).groupBy { it % 2 }.mapValues { it.value.sum() },
      buildList { add(1) },
      buildMap { put("a", 1) },
      ArrayDeque(listOf(1, 2)).removeFirst(),
    )
    say(
      sequence { for (i in 1..LIMIT) yield(i * i) }.toList(),
      generateSequence(1) { it * 2 }.take(4).toSet(),
      prices.toTypedArray().contentToString(),
    )
    say(
      Random(7).nextInt(100),
      prices.shuffled(Random(1)),
      Random.nextInt(1),
      prices.shuffled().size,
      emptyList<Int>().firstOrNull() ?: "none",
    )
  }

  private fun text() {
    say(
      "%.2f".format(1.234),
      "a,b".split(","),
      Regex("(\\d+)").find("a12")?.groupValues,
      "x".repeat(3).padStart(5, '.').uppercase(),
    )
    say(
      "café".encodeToByteArray().size,
      "12".toIntOrNull(),
      "1.5x".toDoubleOrNull(),
      buildString { appendLine(1) }.trim(),
      "  a\n  b".trimIndent().lines(),
    )
  }

  private fun failures() {
    say(
      runCatching { require(false) { "needed" } }.exceptionOrNull(),
      runCatching { listOf<Int>().first() }.isFailure,
    )
    say(runCatching { seen["AIG"]!! }.exceptionOrNull()?.javaClass)
    say(Quote::class.simpleName, Quote::class.qualifiedName)
    say(
      runCatching { describe(java.util.Optional.empty<Signal>().orElse(null).unchecked()) }
        .exceptionOrNull()
    )
    val closing = AutoCloseable { error("closing") }
    say(runCatching { closing.use { error("body") } }.exceptionOrNull()?.suppressedExceptions)
  }
}

/** Lets a null through, as a caller in Java could. */
@Suppress("UNCHECKED_CAST") fun <T> Any?.unchecked() = this as T
