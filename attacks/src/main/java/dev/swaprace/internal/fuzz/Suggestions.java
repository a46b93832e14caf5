package dev.swaprace.internal.fuzz;

import dev.swaprace.internal.attacker.Attacker;
import dev.swaprace.internal.attacker.FollowUp;
import dev.swaprace.internal.model.schedule.Schedule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Hold the schedules that traces have called for, and hand out those of each follow-up in turn. */
final class Suggestions {
  private static final int MAX_WAITING = 256;
  private static final int MAX_FROM_ONE_RUN = 16;

  private final Map<FollowUp, Deque<Schedule>> waiting = new LinkedHashMap<>();
  private int turn;

  void add(List<Attacker.Branch> branches) {
    for (Attacker.Branch branch : branches) {
      Deque<Schedule> queue =
          waiting.computeIfAbsent(branch.source(), source -> new ArrayDeque<>());
      branch.schedules().stream()
          .limit(Math.min(MAX_FROM_ONE_RUN, MAX_WAITING - queue.size()))
          .forEach(queue::add);
    }
  }

  /** Take up to so many that are wanted. */
  List<Schedule> take(int count, Predicate<Schedule> wanted) {
    List<Deque<Schedule>> queues = List.copyOf(waiting.values());
    List<Schedule> taken = new ArrayList<>();
    while (taken.size() < count && !queues.stream().allMatch(Deque::isEmpty)) {
      turn = (turn + 1) % queues.size();
      Schedule next = queues.get(turn).poll();
      if (next != null && wanted.test(next)) {
        taken.add(next);
      }
    }
    return taken;
  }
}
