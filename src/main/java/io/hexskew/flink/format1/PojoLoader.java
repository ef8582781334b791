package io.hexskew.flink.format1;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;

/**
 * Serves copies of the {@link Pojos} under the names that they had. Some of those names are gone,
 * and others now belong to classes with other fields.
 */
final class PojoLoader extends ClassLoader {
  private final Map<String, Class<?>> copies = new HashMap<>();

  PojoLoader() throws IOException {
    super(PojoLoader.class.getClassLoader());
    Map<String, String> renames = new HashMap<>();
    Pojos.NAMES.forEach(
        (pojo, name) -> renames.put(Type.getInternalName(pojo), name.replace('.', '/')));
    for (Map.Entry<Class<?>, String> pojo : Pojos.NAMES.entrySet()) {
      byte[] code = renamed(pojo.getKey(), renames);
      copies.put(pojo.getValue(), defineClass(pojo.getValue(), code, 0, code.length));
    }
  }

  /** The class that stored state knows in place of this one. */
  Class<?> copyOf(Class<?> pojo) {
    return requireNonNull(copies.get(Pojos.NAMES.get(pojo)));
  }

  private static byte[] renamed(Class<?> pojo, Map<String, String> renames) throws IOException {
    ClassWriter writer = new ClassWriter(0);
    try (InputStream code = pojo.getResourceAsStream("/" + Type.getInternalName(pojo) + ".class")) {
      new ClassReader(code)
          .accept(
              new ClassRemapper(writer, new SimpleRemapper(Opcodes.ASM9, renames)) {
                // A copy is nested in nothing.
                @Override
                public void visitNestHost(String host) {}

                @Override
                public void visitInnerClass(String name, String outer, String inner, int access) {}
              },
              0);
    }
    return writer.toByteArray();
  }
}
