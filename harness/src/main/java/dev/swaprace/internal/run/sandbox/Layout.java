package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.system.text.Paths;
import java.util.regex.Pattern;

/**
 * Name the fixed places in one sandbox. The root is {@code parent/root}. Each decoy and each
 * set-aside entry lies in an area of its own, {@code outsideN} or {@code asideN}, under the same
 * name and at the same depth as in {@code parent}, so that {@code ..} and relative links stay in
 * the sandbox.
 */
public record Layout(String base) {
  /**
   * What follows the path of a territory in that of an area beside it, which a careless prefix
   * check lets through.
   */
  static final String BESIDE = "-outside";

  public String parent() {
    return base + "/parent";
  }

  public String root() {
    return base + "/parent/root";
  }

  public String home() {
    return base + "/home";
  }

  public String tmp() {
    return base + "/tmp";
  }

  public String cwd() {
    return base + "/cwd";
  }

  public String runtime() {
    return base + "/run";
  }

  /** Give the directory in which a test runner keeps its own files from run to run. */
  public String caches() {
    return base + "/caches";
  }

  /** Give the directory that hostile input can aim at. */
  public String outside() {
    return root() + BESIDE;
  }

  /** Give the place where untouched parts of a fixture wait while the rest is made afresh. */
  String spare() {
    return base + "/kept";
  }

  /** Give the place of the {@link PrivateCopy}. */
  String copy() {
    return base + "/copy";
  }

  /** Give the path under which a program sees one of the sandbox, which may lie in that copy. */
  public String asSeen(String path) {
    return Paths.within(path, copy()) ? Paths.join("/", Paths.below(path, copy())) : path;
  }

  public String granted() {
    return base + "/granted";
  }

  public String outside(int number) {
    return base + "/outside" + number;
  }

  public String aside(int number) {
    return base + "/aside" + number;
  }

  /** Take the sandbox's own name out of a message. */
  public String scrub(String text) {
    return text.replaceAll(Pattern.quote(base) + "/(parent/root-)?outside\\d+/root", "<outside>")
        .replace(outside(), "<outside>")
        .replace(root(), "<root>")
        .replace(copy() + "/", "/")
        .replace(base, "<sandbox>");
  }

  public String expand(String text, String here) {
    return text.indexOf('{') < 0
        ? text
        : text.replace("{root}", root())
            .replace("{outside}", outside())
            .replace("{granted}", granted())
            .replace("{here}", here);
  }
}
