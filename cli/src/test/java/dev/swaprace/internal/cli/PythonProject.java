package dev.swaprace.internal.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Hold a user's small project with tests for pytest, in a git checkout. */
final class PythonProject {
  final User user;
  final String pytest = User.tool("pytest/bin/pytest");

  PythonProject(Path place) throws IOException {
    user = new User(place);
    user.file(".gitignore", "out.txt\nerr.txt\n__pycache__/\n.pytest_cache/\nswaprace-report/\n");
  }

  /** Give a function that checks for a link and then writes; or if fixed, follows none. */
  static String writer(String name, boolean fixed) {
    return """
    def %s(path):
        if os.path.islink(path):
            raise OSError("%<s refuses a link")
        os.close(os.open(path, os.O_WRONLY | os.O_TRUNC%s))  # %1$s
    """
        .formatted(name, fixed ? " | os.O_NOFOLLOW" : "");
  }

  /** Give a test for each of some functions of a module. */
  static String tests(String module, String... functions) {
    return Stream.of(functions)
        .map(
            name ->
                """
                def test_%s(tmp_path):
                    (tmp_path / "f").write_text("old")
                    %s.%1$s(str(tmp_path / "f"))
                """
                    .formatted(name, module))
        .collect(joining("", "import " + module + "\n", ""));
  }

  /** Run a script as the user. */
  void shell(String script) throws Exception {
    own();
    List<String> command = new ArrayList<>();
    if (User.ROOT) {
      command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    command.addAll(List.of("sh", "-ec", script));
    User.run(user.home, Map.of("HOME", user.home.toString()), command.toArray(String[]::new));
  }

  void commit() throws Exception {
    shell("git init -q; git add .; git -c user.name=a -c user.email=a@example.org commit -qm a");
  }

  private void own() throws Exception {
    if (User.ROOT) {
      User.run(user.home, Map.of(), "chown", "-hR", "65534:65534", ".");
    }
  }

  User.Result swaprace(String... arguments) throws Exception {
    own();
    return user.swaprace(arguments);
  }

  /** Race it. Few moves are enough for these programs. */
  User.Result test(String... options) throws Exception {
    return swaprace(
        Stream.of(
                List.of("test", "--moves", "symlink"),
                List.of(options),
                List.of("--", pytest, "-q"))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  /** Run a command that Swaprace has printed, after some words. */
  User.Result follow(User.Result result, String words) throws Exception {
    String line =
        result.out().lines().filter(each -> each.contains(words)).findFirst().orElseThrow();
    return swaprace(
        line.substring(line.indexOf("swaprace ", line.indexOf(words)) + "swaprace ".length())
            .replace("'WHY'", "ours")
            .split(" "));
  }
}
