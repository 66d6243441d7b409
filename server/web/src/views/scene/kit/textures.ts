// Textures, painted in code.

import { CanvasTexture, RepeatWrapping, SRGBColorSpace, type Texture } from "three";
import { randomStream } from "../../../geometry/noise";

export function paintTexture(width: number, height: number, paint: (pen: CanvasRenderingContext2D) => void): Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d");
  if (pen) paint(pen);
  const texture = new CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.colorSpace = SRGBColorSpace;
  texture.anisotropy = 4;
  return texture;
}

/** Pale flecks of this size in pixels, to multiply a colour by: gravel, grass, or with long flecks the grain of wood. */
export function flecks(contrast: number, width: number, height: number): Texture {
  const size = 128;
  const random = randomStream(1);
  return paintTexture(size, size, (pen) => {
    for (let x = 0; x < size; x += width) {
      for (let y = 0; y < size; y += height) {
        const grey = Math.round(255 * (1 - contrast * random()));
        pen.fillStyle = `rgb(${grey} ${grey} ${grey})`;
        pen.fillRect(x, y, width, height);
      }
    }
  });
}
