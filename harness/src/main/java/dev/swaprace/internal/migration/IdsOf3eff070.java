package dev.swaprace.internal.migration;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.LineNames;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Name a finding by its innermost frame in Java, and by the operation alone in a command. */
final class IdsOf3eff070 implements IdScheme {
  private static final Pattern CALL = Pattern.compile("([^(]*)\\((.*)\\)(,.*)");
  private static final Set<String> FLAGS =
      Set.of(
          "write",
          "create",
          "exclusive",
          "truncate",
          "append",
          "tmpfile",
          "directory",
          "path",
          "nonblock",
          "nofollow",
          "follow",
          "confined",
          "in-root",
          "either");

  @Override
  public Function<Found, String> inSearch(String scenario, List<Call> clean) {
    // That release did not watch TMPDIR, so the calls there had no part in its numbering.
    Map<Boolean, List<Site>> inTmpAlone =
        clean.stream()
            .collect(partitioningBy(IdsOf3eff070::isInTmpAlone, mapping(Call::site, toList())));
    LineNames lines =
        new LineNames(
            scenario,
            inTmpAlone.getOrDefault(false, List.of()),
            inTmpAlone.getOrDefault(true, List.of()));
    return found -> {
      Site.Command command = found.site().command();
      return command == null
          ? lines.of(found.kind(), found.site())
          : ofCommand(scenario, found.kind(), command);
    };
  }

  @Override
  public String inAudit(String audit, Finding flag) {
    Site.Command command = flag.site().command();
    return command == null || flag.rule() == null
        ? flag.cause()
        : ofCommand(audit, flag.rule(), command);
  }

  private static String ofCommand(String scenario, String kind, Site.Command command) {
    Matcher call = CALL.matcher(command.call());
    if (!call.matches()) {
      return Text.digest(12, scenario, kind, command.call());
    }
    String flags =
        Stream.of(call.group(2).split("\\|")).filter(FLAGS::contains).collect(joining("|"));
    return Text.digest(
        12,
        scenario,
        kind,
        call.group(1) + (flags.isEmpty() ? "" : "(" + flags + ")") + call.group(3));
  }

  private static boolean isInTmpAlone(Call call) {
    return call.lookups().stream()
            .allMatch(
                lookup ->
                    Territories.TMP_TOP.holds(lookup.name())
                        || lookup.name().equals(EntryName.ELSEWHERE))
        && call.steps().stream().noneMatch(step -> step.entry().top().isRoot());
  }
}
