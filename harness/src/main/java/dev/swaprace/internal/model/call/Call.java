package dev.swaprace.internal.model.call;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Record one intercepted call. Its result arrives later than the rest, and only from a JVM. */
public final class Call {
  private final Request request;
  private final List<Lookup> lookups;
  private final Site site;
  private final int injected;
  private volatile String result = "";
  private int descriptorCalls;
  private boolean forbidden;
  private boolean bystanders;
  private int closedBefore = Integer.MAX_VALUE;

  public Call(Request request, List<Lookup> lookups, Site site, int injected) {
    this.request = request;
    this.lookups = lookups;
    this.site = site;
    this.injected = injected;
  }

  public Call at(Site other) {
    return new Call(request, lookups, other, injected);
  }

  public Request request() {
    return request;
  }

  public Operation operation() {
    return request.operation();
  }

  /** List one lookup for each path of the request. */
  public List<Lookup> lookups() {
    return lookups;
  }

  /** Give the lookup that names this call: the destination, where there are two. */
  public Lookup subject() {
    Lookup last = lookups.get(lookups.size() - 1);
    return last.steps().isEmpty() && !lookups.get(0).steps().isEmpty() ? lookups.get(0) : last;
  }

  public CallKey key() {
    return new CallKey(operation(), subject().name(), subject().occurrence());
  }

  /** List the entries that the call looks up, each once. */
  public List<Step> steps() {
    Map<List<Object>, Step> steps = new LinkedHashMap<>();
    for (Lookup lookup : lookups) {
      for (Step step : lookup.steps()) {
        steps.putIfAbsent(List.of(step.entry(), step.role() == Role.CLIMBED), step);
      }
    }
    return List.copyOf(steps.values());
  }

  /** Find the step on an entry, if the call looks it up. */
  public @Nullable Step step(EntryName entry) {
    for (Lookup lookup : lookups) {
      for (Step step : lookup.steps()) {
        if (step.entry().equals(entry) && step.role() != Role.CLIMBED) {
          return step;
        }
      }
    }
    return null;
  }

  public Site site() {
    return site;
  }

  /** Give the errno that Swaprace makes this call fail with, or 0. */
  public int injected() {
    return injected;
  }

  /** Give "ok", "false" or an error's text; or nothing, where the result is not known. */
  public String result() {
    return result;
  }

  /**
   * Say whether the call failed: by its result, or where that is not known, by what stood in its
   * way.
   */
  public boolean failed() {
    if (injected != 0 || !result.isEmpty()) {
      return injected != 0 || !result.equals("ok");
    }
    return lookups.stream().anyMatch(lookup -> lookup.obstacle() != Obstacle.NONE);
  }

  /** Say whether one of its paths led among the decoys. */
  public boolean escaped() {
    return lookups.stream().anyMatch(Lookup::outside);
  }

  /** Say whether it leaves the target with a decoy's inode to compare. */
  public boolean statsDecoy() {
    return operation() == Operation.STAT && escaped() && !failed();
  }

  /**
   * Say whether it puts what lies at a path out of the attacker's reach, by itself or with a
   * directory above it.
   */
  public boolean publishes(String path, long inode) {
    Lookup moved = lookups.get(0);
    return publishes()
        && (moved.inode() == inode
            || (moved.kind() == Kind.DIRECTORY && Paths.within(path, moved.reached())));
  }

  /** Say whether it gives a file a name that is out of the attacker's reach. */
  public boolean publishes() {
    if (!request.passesOn() || failed()) {
      return false;
    }
    Step destination = lookups.get(1).last();
    return destination == null ? !lookups.get(1).outside() : !destination.inReach();
  }

  /** Say whether it was made to give a file's content as it is. */
  public boolean fetches() {
    return request.opens()
        && subject().kind() == Kind.FILE
        && !request.flags().contains(Flag.WRITE_ONLY)
        && !request.flags().contains(Flag.TRUNCATE)
        && !request.flags().contains(Flag.APPEND)
        && !failed();
  }

  /**
   * Count the calls that read or changed attributes through the descriptor that it gave. Only a
   * command's clean run shows them.
   */
  public int descriptorCalls() {
    return descriptorCalls;
  }

  public void usedDescriptor() {
    descriptorCalls++;
  }

  /**
   * Say whether {@link Modes} forbid it, though root may have made it all the same. Only a clean
   * run shows that.
   */
  public boolean isForbidden() {
    return forbidden;
  }

  public void markForbidden() {
    forbidden = true;
  }

  /** Say whether it is no part of the episode under attack, as when a runner loads a module. */
  public boolean isBystanders() {
    return bystanders;
  }

  public void markBystanders() {
    bystanders = true;
  }

  /** Say whether the decoy that it opened is known to be closed by the call at an index. */
  public boolean isClosedBefore(int index) {
    return closedBefore <= index;
  }

  public void closedBefore(int index) {
    closedBefore = index;
  }

  public void finish(String outcome) {
    result = outcome;
  }

  public String verb() {
    return operation() == Operation.OPEN && subject().kind() == Kind.DIRECTORY
        ? "opendir"
        : request.verb();
  }

  /** Write the call's paths as a reader knows them. */
  public String names() {
    return lookups.stream().map(lookup -> lookup.name().label()).collect(joining(" -> "));
  }
}
