package io.hexskew.key.format;

/** The key or the value of a record. Each has its own schema, subject and headers. */
enum RecordPart {
  KEY("key"),
  VALUE("value");

  private final String word;
  private final String confluentHeader;
  private final String apicurioGlobalId;
  private final String apicurioContentId;

  RecordPart(String word) {
    this.word = word;
    confluentHeader = "__" + word + "_schema_id";
    apicurioGlobalId = "apicurio." + word + ".globalId";
    apicurioContentId = "apicurio." + word + ".contentId";
  }

  String word() {
    return word;
  }

  String confluentHeader() {
    return confluentHeader;
  }

  String apicurioGlobalId() {
    return apicurioGlobalId;
  }

  String apicurioContentId() {
    return apicurioContentId;
  }
}
