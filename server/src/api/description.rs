//! The OpenAPI description and the JSON Schema of the socket's messages. Both come from the protocol's own types.

use highball_protocol::{ErrorBody, Event, Frame, Hello, Problem, Reply, Request, Welcome};
use serde_json::{Value, json};
use utoipa::{
    OpenApi,
    openapi::{
        self, Content, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};

use super::error::PROBLEM_JSON;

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
        for operation in
            [&mut path.get, &mut path.put, &mut path.post, &mut path.patch, &mut path.delete].into_iter().flatten()
        {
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
pub(super) fn messages() -> Value {
    let mut schemas = json!(Messages::openapi().components.unwrap_or_default().schemas);
    correct(&mut schemas);
    let mut definitions: Value =
        serde_json::from_str(&schemas.to_string().replace("#/components/schemas/", "#/$defs/")).unwrap_or_default();

    let named = |name: &str| json!({ "$ref": format!("#/$defs/{name}") });
    let typed = |tag: &str, name: &str| json!({ "allOf": [{ "type": "object", "required": ["type"], "properties": { "type": { "const": tag } } }, named(name)] });
    let from_server = [("welcome", "Welcome"), ("reply", "Reply"), ("frame", "Frame"), ("goodbye", "Problem")];
    let from_server: Vec<_> = from_server.iter().map(|(tag, name)| typed(tag, name)).chain([named("Event")]).collect();
    definitions["ClientMessage"] = json!({ "oneOf": [typed("hello", "Hello"), named("Request")] });
    definitions["ServerMessage"] = json!({ "oneOf": from_server });
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Highball WebSocket messages",
        "description": "Later releases add types and fields, so a client ignores those that it does not know.",
        "anyOf": [named("ClientMessage"), named("ServerMessage")],
        "$defs": definitions,
    })
}
