//! Textures: their sizes and exact reads.

struct Texture<S, T>;

struct D1;
struct D2;
struct D3;
struct D2Array;
struct Cube;

pub type Texture1D<T = f32> = Texture<D1, T>;
pub type Texture2D<T = f32> = Texture<D2, T>;
pub type Texture3D<T = f32> = Texture<D3, T>;
pub type Texture2DArray<T = f32> = Texture<D2Array, T>;
pub type TextureCube<T = f32> = Texture<Cube, T>;

fn check_2d(x: u32, y: u32, width: u32, height: u32) {
    assert!(
        (x < width) & (y < height),
        "texel out of bounds: the size is {}x{} but the texel is ({}, {})",
        width,
        height,
        x,
        y
    );
}

fn check_3d(x: u32, y: u32, z: u32, width: u32, height: u32, depth: u32) {
    assert!(
        (x < width) & (y < height) & (z < depth),
        "texel out of bounds: the size is {}x{}x{} but the texel is ({}, {}, {})",
        width,
        height,
        depth,
        x,
        y,
        z
    );
}

impl<T> Texture<D1, T> {
    pub fn size(&self) -> u32 {
        word(self, 0)
    }

    pub fn fetch(&self, x: u32) -> Vector<T, 4> {
        self.fetch_lod(x, 0)
    }

    pub fn fetch_lod(&self, x: u32, lod: u32) -> Vector<T, 4> {
        self.check_level(lod);
        let width = self.side(0, lod);
        assert!(x < width, "texel out of bounds: the size is {} but the texel is {}", width, x);
        fetch_texel(self, x, lod)
    }

    pub fn fetch_clamped(&self, x: i32) -> Vector<T, 4> {
        fetch_texel(self, self.clamped(0, x), 0)
    }
}

impl<T> Texture<D2, T> {
    pub fn height(&self) -> u32 {
        word(self, 1)
    }

    pub fn size(&self) -> UVec2 {
        uvec2(word(self, 0), word(self, 1))
    }

    pub fn fetch(&self, x: u32, y: u32) -> Vector<T, 4> {
        self.fetch_lod(x, y, 0)
    }

    pub fn fetch_lod(&self, x: u32, y: u32, lod: u32) -> Vector<T, 4> {
        self.check_level(lod);
        check_2d(x, y, self.side(0, lod), self.side(1, lod));
        fetch_texel(self, (x, y), lod)
    }

    pub fn fetch_clamped(&self, x: i32, y: i32) -> Vector<T, 4> {
        fetch_texel(self, (self.clamped(0, x), self.clamped(1, y)), 0)
    }
}

impl<T> Texture<D3, T> {
    pub fn height(&self) -> u32 {
        word(self, 1)
    }

    pub fn depth(&self) -> u32 {
        word(self, 2)
    }

    pub fn size(&self) -> UVec3 {
        uvec3(word(self, 0), word(self, 1), word(self, 2))
    }

    pub fn fetch(&self, x: u32, y: u32, z: u32) -> Vector<T, 4> {
        self.fetch_lod(x, y, z, 0)
    }

    pub fn fetch_lod(&self, x: u32, y: u32, z: u32, lod: u32) -> Vector<T, 4> {
        self.check_level(lod);
        check_3d(x, y, z, self.side(0, lod), self.side(1, lod), self.side(2, lod));
        fetch_texel(self, (x, y, z), lod)
    }

    pub fn fetch_clamped(&self, x: i32, y: i32, z: i32) -> Vector<T, 4> {
        fetch_texel(self, (self.clamped(0, x), self.clamped(1, y), self.clamped(2, z)), 0)
    }
}

impl<T> Texture<D2Array, T> {
    pub fn height(&self) -> u32 {
        word(self, 1)
    }

    pub fn layers(&self) -> u32 {
        word(self, 2)
    }

    pub fn size(&self) -> UVec2 {
        uvec2(word(self, 0), word(self, 1))
    }

    pub fn fetch(&self, x: u32, y: u32, layer: u32) -> Vector<T, 4> {
        self.fetch_lod(x, y, layer, 0)
    }

    pub fn fetch_lod(&self, x: u32, y: u32, layer: u32, lod: u32) -> Vector<T, 4> {
        self.check_level(lod);
        self.fetch_in_layer(x, y, layer, lod)
    }

    pub fn fetch_clamped(&self, x: i32, y: i32, layer: u32) -> Vector<T, 4> {
        fetch_texel(self, (self.clamped(0, x), self.clamped(1, y), self.clamped_layer(layer)), 0)
    }

    fn clamped_layer(&self, layer: u32) -> u32 {
        layer.min(self.layers() - 1)
    }
}

impl<T> Texture<Cube, T> {
    pub fn height(&self) -> u32 {
        word(self, 1)
    }

    pub fn size(&self) -> UVec2 {
        uvec2(word(self, 0), word(self, 1))
    }

    pub fn fetch(&self, x: u32, y: u32, face: u32) -> Vector<T, 4> {
        self.fetch_lod(x, y, face, 0)
    }

    pub fn fetch_lod(&self, x: u32, y: u32, face: u32, lod: u32) -> Vector<T, 4> {
        self.check_level(lod);
        self.fetch_in_layer(x, y, face, lod)
    }
}

impl<S, T> Texture<S, T> {
    pub fn width(&self) -> u32 {
        word(self, 0)
    }

    pub fn levels(&self) -> u32 {
        word(self, 3)
    }

    fn channels(&self) -> u32 {
        word(self, 4)
    }

    /// The length of an axis in one level.
    fn side(&self, axis: usize, level: u32) -> u32 {
        let base = word(self, axis as u32);
        if is_base(level) { base } else { base.wrapping_shr(level).max(1) }
    }

    fn clamped(&self, axis: usize, x: i32) -> u32 {
        x.max(0).min(self.side(axis, 0) as i32 - 1) as u32
    }

    fn check_level(&self, level: u32) {
        if !is_base(level) {
            let levels = self.levels();
            assert!(
                level < levels,
                "level out of bounds: the texture has {} levels but the level is {}",
                levels,
                level
            );
        }
    }

    fn fetch_in_layer(&self, x: u32, y: u32, layer: u32, level: u32) -> Vector<T, 4> {
        check_3d(x, y, layer, self.side(0, level), self.side(1, level), word(self, 2));
        fetch_texel(self, (x, y, layer), level)
    }
}

fn is_base(level: u32) -> bool {
    is_constant(level) && level == 0
}
