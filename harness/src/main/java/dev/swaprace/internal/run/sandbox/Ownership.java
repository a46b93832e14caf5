package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Obstacle;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Know who made what in one run, and so what the attacker can change at each moment. */
public final class Ownership {
  private static final int OTHERS_WRITE = 02;
  private static final int STICKY = 01000;

  private final Territories territories;
  private final Set<Long> attackers = new HashSet<>();
  private final Set<Long> otherUsers = ConcurrentHashMap.newKeySet();
  private final Set<String> destinations = new HashSet<>();
  private final Set<String> beingMade = new HashSet<>();
  private final Set<Long> targetsDirectories = new HashSet<>();
  private final TakenOver takenOver = new TakenOver();
  private final Set<String> madeAfterTakeOver = new HashSet<>();

  /**
   * Whose an entry is, is known by its inode. While these hold it open, the number cannot pass to a
   * file of the target's.
   */
  private final List<Integer> pins = new ArrayList<>();

  private volatile long device;

  public Ownership(Territories territories) {
    this.territories = territories;
  }

  /**
   * Learn of an entry that the attacker has just made, and return its inode. A hard link's file
   * stays the target's user's.
   */
  public long placed(EntryName entry, String path) {
    int pin = Fs.open(Fs.CWD, path, Fs.PATH | Fs.NOFOLLOW, 0);
    pins.add(pin);
    Stat stat = Fs.fstat(pin);
    if (!stat.exists()) {
      return 0;
    }
    attackers.add(stat.inode());
    if (territories.of(entry).hasOtherUser() && (stat.isDirectory() || stat.links() == 1)) {
      device = stat.device();
      otherUsers.add(stat.inode());
    }
    return stat.inode();
  }

  /** Learn where a link of the attacker's leads, by which its copies are known. */
  public void linked(String destination) {
    destinations.add(destination);
  }

  /** Let go of the inodes, once the target has ended. */
  public void unpin() {
    pins.forEach(Fs::close);
    pins.clear();
  }

  public boolean isAttackers(long inode) {
    return attackers.contains(inode);
  }

  public boolean isAttackers(Stat stat) {
    return stat.exists() && isAttackers(stat.inode());
  }

  public boolean isOtherUsers(long onDevice, long inode) {
    return otherUsers.contains(inode) && onDevice == device;
  }

  /**
   * Learn that a file is about to get another mode, group or owner. Return EPERM if that would be
   * refused, or else 0.
   */
  public int admitChangeOfRights(String path, Stat file, boolean newOwner) {
    if (!isOtherUsers(file.device(), file.inode())) {
      if (file.device() == device) {
        takenOver.beforeChange(path, file);
      }
      return 0;
    }
    if (!Fs.isPrivileged()) {
      return Errno.EPERM.number;
    }
    if (newOwner) {
      otherUsers.remove(file.inode());
    }
    if (newOwner && file.isDirectory()) {
      attackers.remove(file.inode());
      targetsDirectories.add(file.inode());
      takenOver.add(path, file);
    }
    return 0;
  }

  /**
   * Learn of a call before its entries are looked at. A rename or a link leaves nothing of the
   * attacker's at its destination.
   */
  public void expect(Request request, List<Resolver.Walk> walks) {
    if (request.passesOn()) {
      takenOver.lookUp(walks.get(1).reached());
    }
  }

  /** Say whether a path lies in a directory that the target has taken over and closed. */
  public boolean liesInClosed(String path) {
    return !takenOver.isEmpty() && takenOver.isClosed(Fs.lstat(Paths.parent(path)));
  }

  /**
   * Say whether the target made a path afresh, in a directory that it had taken over and closed.
   */
  public boolean isOutOfOthersHands(String path) {
    return madeAfterTakeOver.contains(path);
  }

  /** Say whether a path holds a link that the attacker made, or a copy of one. */
  public boolean holdsAttackersLink(String path) {
    return !destinations.isEmpty() && destinations.contains(Fs.readLink(path));
  }

  /** Say who made what a path holds. */
  public Step.Maker maker(String path, Stat stat) {
    if (isAttackers(stat)) {
      return Step.Maker.ATTACKER;
    }
    if (stat.isDirectory() && beingMade.remove(path)) {
      targetsDirectories.add(stat.inode());
    }
    return stat.isDirectory()
            && (stat.mode() & OTHERS_WRITE) == 0
            && targetsDirectories.contains(stat.inode())
        ? Step.Maker.TARGET_IN_PRIVATE
        : Step.Maker.ANYONE;
  }

  /** Say whether the attacker can change an entry now. */
  public boolean reaches(EntryName entry, String path, Stat stat) {
    Territory territory = territories.of(entry);
    if (territories.trusts(entry)
        || !entry.isInside()
        || (territory.reach() != Reach.STICKY && !territory.hasOtherUser())) {
      return territories.includes(entry, stat.kind());
    }
    Stat directory = Fs.lstat(Paths.parent(path));
    if (takenOver.isUnseen(path, directory)) {
      return true;
    }
    Step.Maker maker = maker(Paths.parent(path), directory);
    if (territory.reach() != Reach.STICKY || maker == Step.Maker.ATTACKER) {
      return maker != Step.Maker.TARGET_IN_PRIVATE;
    }
    int mode = entry.parent().isTop() ? STICKY | OTHERS_WRITE : directory.mode();
    return ((mode & OTHERS_WRITE) != 0
            && ((mode & STICKY) == 0 || !stat.exists() || isAttackers(stat)))
        || (!territory.hasOtherUser() && liesInAttackers(entry.parent(), Paths.parent(path)));
  }

  private boolean liesInAttackers(EntryName entry, String path) {
    return entry.isInside()
        && (isAttackers(Fs.lstat(path)) || liesInAttackers(entry.parent(), Paths.parent(path)));
  }

  /**
   * Learn of a call that is about to be made. Return EPERM if it would be refused on an entry of
   * another user's, or else 0.
   */
  public int admit(Request request, List<Lookup> lookups) {
    Lookup first = lookups.get(0);
    if (request.operation() == Operation.MKDIR && first.obstacle() == Obstacle.NONE) {
      Territory territory = territories.around(first.reached());
      if (territory != null && territory.hasOtherUser()) {
        beingMade.add(first.reached());
      }
    }
    Lookup last = lookups.get(lookups.size() - 1);
    if (!takenOver.isEmpty()
        && request.creates()
        && (last.kind() == Kind.MISSING || request.operation() == Operation.RENAME)) {
      Stat directory = Fs.lstat(Paths.parent(last.reached()));
      if (takenOver.contains(directory) && (directory.mode() & 022) == 0) {
        madeAfterTakeOver.add(last.reached());
      }
    }
    lookups.forEach(lookup -> lookup.steps().forEach(step -> takenOver.lookUp(step.path())));
    for (Lookup lookup :
        otherUsers.isEmpty() && takenOver.isEmpty() ? List.<Lookup>of() : lookups) {
      int errno = lookup.obstacle() == Obstacle.NONE ? admit(request, lookup.reached()) : 0;
      if (errno != 0) {
        return errno;
      }
    }
    return 0;
  }

  private int admit(Request request, String path) {
    return switch (request.operation()) {
      case CHMOD, CHOWN ->
          admitChangeOfRights(path, Fs.lstat(path), request.flags().contains(Flag.NEW_OWNER));
      case UNLINK, RMDIR, RENAME -> mayRemove(path) ? 0 : Errno.EPERM.number;
      default -> 0;
    };
  }

  private boolean mayRemove(String path) {
    Stat stat = Fs.lstat(path);
    return !isOtherUsers(stat.device(), stat.inode())
        || (Fs.lstat(Paths.parent(path)).mode() & STICKY) == 0
        || Fs.isPrivileged();
  }
}
