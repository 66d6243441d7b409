//! The OpenAPI description, and the JSON Schemas of messages and documents. All come from the protocol's own types.

use highball_protocol::{ErrorBody, Event, Frame, Hello, Problem, Reply, Request, Welcome, document};
use serde_json::{Value, json};
use utoipa::{
    OpenApi,
    openapi::{
        self, Content, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};

use super::error::PROBLEM_JSON;

const DIALECT: &str = "https://json-schema.org/draft/2020-12/schema";

#[derive(OpenApi)]
#[openapi(
    info(title = "Highball", description = "A shared model railway. Lengths are metres at prototype size, and y is up."),
    components(schemas(ErrorBody)),
    security(("token" = [])),
)]
struct Rest;

/// Adds what all routes have in common: the token, and the form of an error.
pub(super) fn openapi(routes: openapi::OpenApi) -> Value {
    let mut api = Rest::openapi().merge_from(routes);
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components.get_or_insert_default().add_security_scheme("token", token);

    let problem = Content::new(Some(Ref::from_schema_name("ErrorBody")));
    let refusal = ResponseBuilder::new().description("A refusal").content(PROBLEM_JSON, problem).build();
    for path in api.paths.paths.values_mut() {
        let operations = [&mut path.get, &mut path.put, &mut path.post, &mut path.patch, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            operation.responses.responses.insert("default".to_owned(), refusal.clone().into());
        }
    }
    let mut api = json!(api);
    correct(&mut api["components"]["schemas"]);
    api
}

/// Mends the schemas that utoipa derives wrongly from serde's attributes.
fn correct(schemas: &mut Value) {
    let mut set = |pointer: &str, value: Value| {
        if let Some(place) = schemas.pointer_mut(pointer) {
            *place = value;
        }
    };
    // A flattened option adds its fields or nothing, where utoipa says that the whole object is otherwise null.
    for (schema, part) in [("Reply", "Problem"), ("EdgeGeometry", "Abi")] {
        set(&format!("/{schema}/allOf/0"), json!({ "anyOf": [Ref::from_schema_name(part), { "type": "object" }] }));
    }
    // These forbid unknown fields, but their enum adds `type` to them.
    for variant in
        ["Section", "Helix", "Easement", "Path", "Turnout", "General", "Extension", "Connection", "Insertion"]
    {
        set(&format!("/{variant}/additionalProperties"), json!(true));
    }
    // It also drops the lengths of arrays.
    let list =
        |length: usize, items| json!({ "type": "array", "minItems": length, "maxItems": length, "items": items });
    let mut transformation = list(4, list(3, json!({ "type": "number", "format": "double" })));
    transformation["description"] =
        json!("SrrTransformation: translation, then the unit vectors forward, up and right.");
    set("/Transformation", transformation);
}

#[derive(OpenApi)]
#[openapi(components(schemas(Hello, Request, Welcome, Reply, Frame, Event, Problem)))]
struct Messages;

/// OpenAPI 3.1's schemas are JSON Schema already, so they only have to be moved under `$defs`.
fn definitions(api: openapi::OpenApi) -> Value {
    let mut schemas = json!(api.components.unwrap_or_default().schemas);
    correct(&mut schemas);
    serde_json::from_str(&schemas.to_string().replace("#/components/schemas/", "#/$defs/")).unwrap_or_default()
}

pub(super) fn messages() -> Value {
    let mut definitions = definitions(Messages::openapi());
    let named = |name: &str| json!({ "$ref": format!("#/$defs/{name}") });
    let typed = |tag: &str, name: &str| json!({ "allOf": [{ "type": "object", "required": ["type"], "properties": { "type": { "const": tag } } }, named(name)] });
    let from_server = [("welcome", "Welcome"), ("reply", "Reply"), ("frame", "Frame"), ("goodbye", "Problem")];
    let from_server: Vec<_> = from_server.iter().map(|(tag, name)| typed(tag, name)).chain([named("Event")]).collect();
    definitions["ClientMessage"] = json!({ "oneOf": [typed("hello", "Hello"), named("Request")] });
    definitions["ServerMessage"] = json!({ "oneOf": from_server });
    json!({
        "$schema": DIALECT,
        "title": "Highball WebSocket messages",
        "description": "Later releases add types and fields, so a client ignores those that it does not know.",
        "anyOf": [named("ClientMessage"), named("ServerMessage")],
        "$defs": definitions,
    })
}

#[derive(OpenApi)]
#[openapi(components(schemas(document::Document)))]
struct Documents;

/// As strict about form as the reader, where the other descriptions leave room for later releases.
pub(super) fn document() -> Value {
    let mut definitions = definitions(Documents::openapi());
    // A closed schema has to list all its fields, so each type of piece takes the `type` that its enum adds.
    let mut pieces = Vec::new();
    for variant in definitions["Piece"]["oneOf"].take().as_array().into_iter().flatten() {
        let (reference, tag) = (&variant["allOf"][0]["$ref"], &variant["allOf"][1]);
        let name = reference.as_str().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
        definitions[name]["properties"]["type"] = json!({ "type": "string" });
        pieces.push(json!({ "allOf": [tag, { "$ref": reference }] }));
    }
    definitions["Piece"]["oneOf"] = json!(pieces);
    definitions["Document"]["properties"]["version"]["const"] = json!(document::VERSION);
    for (name, schema) in definitions.as_object_mut().into_iter().flatten() {
        let Some(fields) = schema.get_mut("properties").and_then(Value::as_object_mut) else { continue };
        let axes = if matches!(name.as_str(), "Outline" | "Label") { 2 } else { 3 };
        fields.values_mut().for_each(|field| size_points(field, axes));
        schema["additionalProperties"] = json!(false);
    }
    json!({
        "$schema": DIALECT,
        "title": "Highball layout document",
        "description": "The form of a document. Whether its railway makes sense is for `highball check` to say.",
        "$ref": "#/$defs/Document",
        "$defs": definitions,
    })
}

/// In a document, every list of numbers is a point or a vector.
fn size_points(field: &mut Value, axes: usize) {
    match field.get_mut("items") {
        Some(items) if items["type"] == "number" => {
            field["minItems"] = json!(axes);
            field["maxItems"] = json!(axes);
        }
        Some(items) => size_points(items, axes),
        None => {}
    }
}
