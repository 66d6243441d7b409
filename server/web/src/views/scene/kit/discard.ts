// three.js frees nothing on the graphics card by itself.

import { InstancedMesh, Line, Mesh, type Object3D, Texture } from "three";

/** Takes an object out of the scene, and frees its meshes and lines with their materials and textures. */
export function discard(object: Object3D): void {
  object.removeFromParent();
  object.traverse((part) => {
    if (!(part instanceof Mesh || part instanceof Line)) return;
    part.geometry.dispose();
    if (part.material.map instanceof Texture) part.material.map.dispose();
    part.material.dispose();
    if (part instanceof InstancedMesh) part.dispose();
  });
}
