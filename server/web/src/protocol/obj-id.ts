// How objIds are put together and taken apart. A piece's has no dot; its nodes, edges and switch are `piece.name`.

/** The objId of a piece's node or edge: `t1.B0` for `t1` and `B0`. */
export const joinObjId = (piece: string, name: string): string => `${piece}.${name}`;

/** The piece that anything belongs to: `t1` for `t1.B0`, `t1.Switch` and `t1`. */
export const pieceOf = (objId: string): string => objId.replace(/\..*/, "");

/** The objId of a piece's switch: `t1.Switch` for `t1`. */
export const switchOf = (piece: string): string => joinObjId(piece, "Switch");
