//! Turns messages into the bytes that go on the wire, WebSocket header included. A server's frames are not masked, so
//! the same bytes do for every client.

use bytes::Bytes;
use highball_protocol::{ChatLine, FrameFormat, Member, Problem, Records, ServerMessage, state::State};
use serde::Serialize;
use tokio_tungstenite::tungstenite::protocol::frame::{
    FrameHeader,
    coding::{Control, Data, OpCode},
};

use super::goodbye::Goodbye;

pub(crate) const PING: Bytes = Bytes::from_static(&[0x89, 0]);

const LONGEST_HEADER: usize = 10;
const TEXT: OpCode = OpCode::Data(Data::Text);

fn append_header(wire: &mut Vec<u8>, opcode: OpCode, length: usize) {
    FrameHeader { opcode, ..FrameHeader::default() }.format(length as u64, wire).expect("memory can be written to");
}

fn append(wire: &mut Vec<u8>, opcode: OpCode, payload: &[u8]) {
    append_header(wire, opcode, payload.len());
    wire.extend_from_slice(payload);
}

fn json(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages have only string keys")
}

pub(crate) fn append_text(wire: &mut Vec<u8>, message: &impl Serialize) {
    append(wire, TEXT, &json(message));
}

pub(crate) fn frame(parts: &[&Records], format: FrameFormat, tick_and_keyframe: (u64, bool)) -> Bytes {
    let start = |length: usize| {
        let mut wire = Vec::with_capacity(LONGEST_HEADER + length);
        append_header(&mut wire, if format == FrameFormat::Json { TEXT } else { OpCode::Data(Data::Binary) }, length);
        wire
    };
    Records::frame(parts, format, tick_and_keyframe, start).into()
}

/// A welcome has a head for each client, so that a crowd can share the rest.
pub(crate) fn welcome_tail(state: &State, present: &[Member], chat: &[ChatLine]) -> Vec<u8> {
    [&json(state)[..], br#","present":"#, &json(&present), br#","chat":"#, &json(&chat), b"}"].concat()
}

pub(crate) fn welcome_head(tick_rate: u32, member: &Member, tail: &[Bytes]) -> Bytes {
    let start = format!(r#"{{"type":"welcome","tickRate":{tick_rate},"member":"#);
    let head = [start.as_bytes(), &json(member), br#","state":"#].concat();
    let mut wire = Vec::new();
    append_header(&mut wire, TEXT, head.len() + tail.iter().map(Bytes::len).sum::<usize>());
    wire.extend(head);
    wire.into()
}

/// A close frame has room for only 123 bytes, so it gets the code, and the whole reason goes before it.
pub(super) fn goodbye(Goodbye { code, reason }: &Goodbye) -> Bytes {
    let (mut wire, mut close) = (Vec::new(), u16::from(*code).to_be_bytes().to_vec());
    if let Some(reason) = reason {
        append_text(&mut wire, &ServerMessage::Goodbye(Problem::clone(reason)));
        close.extend(reason.code.to_string().bytes());
    }
    append(&mut wire, OpCode::Control(Control::Close), &close);
    wire.into()
}
