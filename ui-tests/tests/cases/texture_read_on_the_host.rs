use cajeta::prelude::*;

fn peek(texture: &Texture2D, sampler: &Sampler) -> Vec4 {
    texture.fetch(0, 0) + texture.sample(sampler, 0.5, 0.5)
}

fn main() {}
