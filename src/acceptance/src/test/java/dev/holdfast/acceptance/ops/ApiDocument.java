package dev.holdfast.acceptance.ops;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** An OpenAPI document to check JSON against. It is stricter than the document: a field that is not listed fails. */
final class ApiDocument {
    private static final ObjectMapper JSON = new ObjectMapper();
    /** The draft that the schemas of OpenAPI 3.0 derive from. */
    private static final SchemaRegistry SCHEMAS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_4);

    private final JsonNode root;

    ApiDocument(String text) {
        root = parse(text);
        for (JsonNode schema : root.findParents("properties")) {
            ((ObjectNode) schema).putIfAbsent("additionalProperties", JSON.valueToTree(false));
        }
    }

    static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    JsonNode root() {
        return root;
    }

    /** By names such as {@code POST acquire}. */
    Map<String, JsonNode> operations() {
        Map<String, JsonNode> operations = new TreeMap<>();
        for (var path : root.path("paths").properties()) {
            for (var method : path.getValue().properties()) {
                String name = method.getKey().toUpperCase(Locale.ROOT) + " "
                        + path.getKey().replaceFirst("^/v1/", "");
                operations.put(name, method.getValue());
            }
        }
        return operations;
    }

    JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? root.at(node.get("$ref").asText().substring(1)) : node;
    }

    JsonNode schema(String name) {
        return root.at("/components/schemas/" + name);
    }

    void check(JsonNode schema, JsonNode value) {
        assertThat(schema.isObject()).as("There is a schema for %s", value).isTrue();
        ObjectNode whole = schema.deepCopy();
        whole.set("components", root.get("components"));
        assertThat(SCHEMAS.getSchema(whole).validate(value)).as("%s", value).isEmpty();
    }
}
