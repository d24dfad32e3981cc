@group(0) @binding(0) var field: texture_2d<f32>;

// One triangle that covers the screen.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

fn height(at: vec2<i32>) -> f32 {
    return textureLoad(field, clamp(at, vec2(0), vec2<i32>(textureDimensions(field)) - 1), 0).y;
}

// Shows the second chemical as a relief, lit from the top left.
@fragment
fn shade(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let at = vec2<i32>(position.xy);
    let colour = mix(vec3(0.05, 0.09, 0.2), vec3(0.95, 0.62, 0.3), smoothstep(0.08, 0.3, height(at)));
    return vec4(colour * (1.0 + 2.0 * (height(at + 1) - height(at - 1))), 1.0);
}
