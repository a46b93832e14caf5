package dev.swaprace.internal.run;

import dev.swaprace.internal.system.linux.Fs;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Find the parts of a name that change from run to run, but that anyone can guess. */
public final class Stamps {
  private static final String PROCESS = "<pid>";
  private static final String TIME = "<time>";
  private static final Pattern NUMBER = Pattern.compile("\\d{2,}");
  private static final Pattern LONG_NUMBER_BUT_A_YEAR =
      Pattern.compile("(?<!\\d)(?!20\\d\\d\\D\\d\\d\\D\\d\\d)\\d{3,}");
  private static final Pattern DATE_AND_TIME =
      Pattern.compile(
          "(?<!\\d)(20\\d\\d)\\D?(\\d\\d)\\D?(\\d\\d)(\\D?\\d\\d){2,3}(\\D?\\d{3})?(?!\\d)");
  private static final Pattern DATE =
      Pattern.compile("(?<!\\d)(20\\d\\d)\\D?(\\d\\d)\\D?(\\d\\d)(?!\\d)");
  private static final long DAY_MILLIS = 86_400_000;
  private static final String OWN_PROCESS = Long.toString(ProcessHandle.current().pid());

  private Stamps() {}

  /** Put a placeholder for the clock, and for the id of the calling process or one above it. */
  static String template(String name, int thread) {
    return template(name, digits -> isAbove(digits, thread));
  }

  /**
   * An id that follows a date could pass for its minutes or milliseconds, but only while ids have
   * that many digits. So ids go first, apart from those that a year or a field of two digits could
   * equal by chance.
   */
  static String template(String name, Predicate<String> isProcess) {
    String rest = withoutProcess(LONG_NUMBER_BUT_A_YEAR, name, isProcess);
    return withoutProcess(NUMBER, withoutTime(rest), isProcess);
  }

  private static String withoutProcess(Pattern ids, String name, Predicate<String> isProcess) {
    return ids.matcher(name).replaceAll(id -> isProcess.test(id.group()) ? PROCESS : id.group());
  }

  public static boolean holdsTime(String name) {
    return !withoutTime(name).equals(name);
  }

  static boolean isTemplate(String name) {
    return name.contains(PROCESS) || name.contains(TIME);
  }

  private static String withoutTime(String name) {
    return NUMBER
        .matcher(withoutToday(DATE_AND_TIME, name))
        .replaceAll(number -> isNow(number.group()) ? TIME : number.group());
  }

  /** Put a placeholder for today's date too, which stays the same over a search. */
  static String withoutDates(String name) {
    return withoutToday(DATE, withoutTime(name));
  }

  private static String withoutToday(Pattern dates, String name) {
    return dates
        .matcher(name)
        .replaceAll(
            date ->
                isToday(date.group(1) + "-" + date.group(2) + "-" + date.group(3))
                    ? TIME
                    : Matcher.quoteReplacement(date.group()));
  }

  /** Allow for any time zone. */
  private static boolean isToday(String date) {
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    return Stream.of(-1, 0, 1).anyMatch(days -> today.plusDays(days).toString().equals(date));
  }

  /** Seconds and milliseconds since 1970 can be guessed. Anything finer counts as random. */
  private static boolean isNow(String digits) {
    return (digits.length() == 10 || digits.length() == 13)
        && Math.abs(
                Long.parseLong(digits) * (digits.length() == 10 ? 1000 : 1)
                    - System.currentTimeMillis())
            < DAY_MILLIS;
  }

  private static boolean isAbove(String digits, int thread) {
    if (digits.length() > 7 || !Fs.lstat("/proc/" + digits).exists()) {
      return false;
    }
    String process = Fs.status(Integer.toString(thread), "Tgid");
    while (!process.isEmpty() && !process.equals(digits) && !process.equals(OWN_PROCESS)) {
      process = Fs.status(process, "PPid");
    }
    return process.equals(digits);
  }
}
