package io.hexskew.cli.options;

import java.util.function.Function;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Lets an option that is declared by annotation use one of the {@link Parsers}. */
public abstract class Converter<T> implements ITypeConverter<T> {
  private final Function<String, T> parser;

  public Converter(Function<String, T> parser) {
    this.parser = parser;
  }

  @Override
  public T convert(String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException("it takes " + e.getMessage() + ", not '" + text + "'");
    }
  }
}
