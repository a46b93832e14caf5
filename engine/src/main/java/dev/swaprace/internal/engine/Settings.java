package dev.swaprace.internal.engine;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;

/** Read the {@code swaprace.*} configuration parameters. */
public record Settings(Function<String, Optional<String>> parameters) {
  /** Read them where the launcher would, for a check inside another engine's test. */
  public static Settings fromSystem() {
    Properties file = new Properties();
    try (InputStream in =
        Thread.currentThread()
            .getContextClassLoader()
            .getResourceAsStream("junit-platform.properties")) {
      if (in != null) {
        file.load(in);
      }
    } catch (IOException e) {
      throw new UsageException(
          "Cannot read junit-platform.properties (" + Text.summary(e) + "). Check that file.", e);
    }
    return new Settings(key -> Optional.ofNullable(System.getProperty(key, file.getProperty(key))));
  }

  Optional<String> get(String key) {
    return parameters
        .apply("swaprace." + key)
        .or(
            () ->
                Optional.ofNullable(key.equals("replay") ? System.getenv("SWAPRACE_REPLAY") : null))
        .filter(value -> !value.isBlank());
  }

  Options options() {
    Options options = Options.none();
    for (Option option : Option.values()) {
      for (String value :
          get(option.key())
              .map(text -> option.repeats ? text.split(",") : new String[] {text})
              .orElse(new String[0])) {
        options = options.with(option, value.strip());
      }
    }
    return options.without(Option.NAME);
  }
}
