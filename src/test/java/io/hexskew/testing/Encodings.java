package io.hexskew.testing;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Writes values with Avro's and Protobuf's own libraries. */
public final class Encodings {
  /** A vehicle and where it is. */
  public static final Schema AVRO_PING =
      schema(
          "{'type':'record','name':'Ping','fields':[{'name':'id','type':'string'},{'name':'at','type':"
              + "{'type':'record','name':'At','fields':[{'name':'lat','type':'double'},{'name':'lng','type':'double'}]}}]}");

  public static final String PROTO_PING =
      "syntax = \"proto3\"; message Ping { string id = 1; At at = 2; } message At { double lat = 1; double lng = 2; }";

  private Encodings() {}

  /** Single quotes stand for double ones. */
  public static Schema schema(String json) {
    return new Schema.Parser().parse(json.replace('\'', '"'));
  }

  /** The binary form of a value in Avro's JSON encoding, in single quotes. */
  public static byte[] avro(Schema schema, String json) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      Object datum =
          new GenericDatumReader<>(schema)
              .read(null, DecoderFactory.get().jsonDecoder(schema, json.replace('\'', '"')));
      new GenericDatumWriter<>(schema)
          .write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static byte[] avroPing(String id, double lat, double lng) {
    return avro(AVRO_PING, "{'id':'" + id + "','at':{'lat':" + lat + ",'lng':" + lng + "}}");
  }

  public static byte[] protoPing(String id, double lat, double lng) {
    return protobuf(1, id, 2, protobuf(1, lat, 2, lng));
  }

  /** A message of field numbers, each followed by its value. */
  public static byte[] protobuf(Object... fields) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes, 64);
    try {
      for (int i = 0; i < fields.length; i += 2) {
        int number = (Integer) fields[i];
        if (fields[i + 1] instanceof Double value) {
          out.writeDouble(number, value);
        } else if (fields[i + 1] instanceof Float value) {
          out.writeFloat(number, value);
        } else if (fields[i + 1] instanceof Long value) {
          out.writeInt64(number, value);
        } else if (fields[i + 1] instanceof String value) {
          out.writeString(number, value);
        } else {
          out.writeBytes(number, ByteString.copyFrom((byte[]) fields[i + 1]));
        }
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
