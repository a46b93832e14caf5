package dev.swaprace.internal.yaml;

import dev.swaprace.internal.system.text.TextFile;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;

/** Read a file into YAML documents whose every value knows its line. */
final class YamlFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_DEPTH = 50;

  private YamlFile() {}

  static List<Value> read(Path file) {
    String text = TextFile.decode(file, bytes(file)).replace("\r\n", "\n");
    LoadSettings settings = LoadSettings.builder().build();
    try {
      int depth = 0;
      for (Event event : new Parse(settings).parseString(text)) {
        depth +=
            event instanceof CollectionStartEvent
                ? 1
                : event instanceof CollectionEndEvent ? -1 : 0;
        if (depth > MAX_DEPTH) {
          throw new UsageException(
              file
                  + ":"
                  + event.getStartMark().map(mark -> mark.getLine() + 1).orElse(1)
                  + ": This is nested more than "
                  + MAX_DEPTH
                  + " levels deep. Write long names with slashes.");
        }
      }
      List<Value> documents = new ArrayList<>();
      for (Node node : new Compose(settings).composeAllFromString(text)) {
        documents.add(new Value(file, node));
      }
      return documents;
    } catch (MarkedYamlEngineException e) {
      int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1);
      String source = text.lines().skip(line - 1L).findFirst().orElse("");
      // YAML reads what starts with a star as an alias.
      Matcher star = Pattern.compile("(?:^|[\\s\\[,])(\\*[^\\s,\\]]*)").matcher(source);
      boolean alias = (e.getProblem() + e.getContext()).contains("alias") && star.find();
      String remedy =
          alias
              ? "A value that starts with * is an alias. Put quotes round a glob, as in \""
                  + star.group(1)
                  + "\"; or define the anchor above it, in the same document."
              : source.contains("\t")
                  ? "Indent with spaces, not tabs."
                  : text.lines()
                          .limit(line)
                          .anyMatch(above -> above.matches("[^#\"']*[:-]\\u00A0.*|\\s*\\u00A0.*"))
                      ? "A no-break space stands where a plain space must, here or above. Retype"
                          + " it."
                      : source.matches(".*\\{(root|here|dir|granted|outside|port)}.*")
                          ? "Put quotes round a value that holds a placeholder, as in \"{root}/a\"."
                          : "Check the indentation and the quotes.";
      throw new UsageException(
          file
              + ":"
              + line
              + ": This is not valid YAML ("
              + e.getProblem().strip()
              + "). "
              + remedy,
          e);
    } catch (YamlEngineException e) {
      throw new UsageException(
          file + ": This is not valid YAML (" + e.getMessage() + "). Save it as plain UTF-8 text.",
          e);
    }
  }

  private static byte[] bytes(Path file) {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw new UsageException(
          "Cannot read "
              + file
              + " ("
              + e.getClass().getSimpleName()
              + "). Check its path and mode.",
          e);
    }
    if (bytes.length > MAX_BYTES) {
      throw new UsageException(
          file + " is larger than 1 MB. Move its inline files to a fixture directory.");
    }
    return bytes;
  }
}
