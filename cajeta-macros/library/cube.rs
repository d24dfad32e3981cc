//! Sampling a cube. These methods take the place of the general ones of the same name.

impl Texture<Cube, f32> {
    pub fn sample(&self, sampler: &Sampler, x: f32, y: f32, z: f32) -> Vec4 {
        self.filter(sampler, vec3(x, y, z), (), 0.0)
    }

    pub fn sample_lod(&self, sampler: &Sampler, x: f32, y: f32, z: f32, lod: f32) -> Vec4 {
        self.filter(sampler, vec3(x, y, z), (), sampler.level(lod))
    }

    pub fn sample_grad(&self, sampler: &Sampler, x: f32, y: f32, z: f32, dx: Vec3, dy: Vec3) -> Vec4 {
        self.filter_along(sampler, vec3(x, y, z), (), dx, dy)
    }

    pub fn gather(&self, sampler: &Sampler, x: f32, y: f32, z: f32, channel: u32) -> Vec4 {
        self.gather_at(sampler, vec3(x, y, z), (), channel)
    }

    fn normalised(&self, _sampler: &Sampler, _axis: usize, x: f32, _in_texels: f32) -> f32 {
        x
    }

    fn texels_moved(&self, _sampler: &Sampler, at: Vec3, change: Vec3) -> f32 {
        let face = face_of(at);
        let (seen, change) = (seen_from(face, at), seen_from(face, change));
        (change.xy() - seen.xy() * (change.z / seen.z)).length() * (0.5 / seen.z) * self.width() as f32
    }

    fn emulate_level(&self, sampler: &Sampler, at: Vec3, _layer: (), level: u32) -> Vec4 {
        let (face, at) = self.project(at, level);
        if sampler.blends_texels() {
            let first = (at - 0.5).floor();
            let (weight, taps) = (at - 0.5 - first, self.around(face, first, level));
            blend(blend(taps[0], taps[1], weight.x), blend(taps[2], taps[3], weight.x), weight.y)
        } else {
            self.on_face(face, at, level)
        }
    }

    fn emulate_gather(&self, _sampler: &Sampler, at: Vec3, _layer: ()) -> [Vec4; 4] {
        let (face, at) = self.project(at, 0);
        self.around(face, (at - 0.5).floor(), 0)
    }

    /// The face that `direction` meets, and where in texels.
    fn project(&self, direction: Vec3, level: u32) -> (u32, Vec2) {
        let (face, side) = (face_of(direction), self.side(0, level) as f32);
        let seen = seen_from(face, direction);
        (face, lanes(|axis| ((seen[axis] / seen.z * 0.5 + 0.5) * side).max(0.0).min(side)))
    }

    fn on_face(&self, face: u32, at: Vec2, level: u32) -> Vec4 {
        let last = self.side(0, level) - 1;
        fetch_texel(self, ((at.x as u32).min(last), (at.y as u32).min(last), face), level)
    }

    /// Four texels row by row. The one past a corner of the cube is the mean of the others.
    fn around(&self, face: u32, first: Vec2, level: u32) -> [Vec4; 4] {
        let (a, has_a) = self.neighbour(face, first, level);
        let (b, has_b) = self.neighbour(face, first + Vec2::X, level);
        let (c, has_c) = self.neighbour(face, first + Vec2::Y, level);
        let (d, has_d) = self.neighbour(face, first + Vec2::ONE, level);
        let mean = (a + b + c + d) / 3.0;
        [
            if has_a { a } else { mean },
            if has_b { b } else { mean },
            if has_c { c } else { mean },
            if has_d { d } else { mean },
        ]
    }

    /// The texel at most one step outside `face`. Past a corner there is none, and this gives zeros.
    #[cold]
    fn neighbour(&self, face: u32, at: Vec2, level: u32) -> (Vec4, bool) {
        let side = self.side(0, level) as f32;
        // In half texels from the cube's centre, which keeps every number whole.
        let centre = at * 2.0 + (1.0 - side);
        let (past_x, past_y) = (centre.x.abs() > side, centre.y.abs() > side);
        let folded = direction_of(face, centre.extend(if past_x | past_y { side - 1.0 } else { side }));
        let face = face_of(folded);
        let texel = self.on_face(face, (seen_from(face, folded).xy() + side) * 0.5, level);
        if past_x & past_y { (Vec4::ZERO, false) } else { (texel, true) }
    }
}

fn face_of(direction: Vec3) -> u32 {
    let size = direction.abs();
    if (size.z >= size.x) & (size.z >= size.y) {
        4 + (direction.z < 0.0) as u32
    } else if size.y >= size.x {
        2 + (direction.y < 0.0) as u32
    } else {
        (direction.x < 0.0) as u32
    }
}

/// `d` along the columns, the rows and the centre of `face`.
fn seen_from(face: u32, d: Vec3) -> Vec3 {
    let sign: f32 = if face & 1 == 0 { 1.0 } else { -1.0 };
    if face < 2 { vec3(-sign * d.z, -d.y, sign * d.x) } else { turned(face, sign, d) }
}

/// The reverse of `seen_from`.
fn direction_of(face: u32, d: Vec3) -> Vec3 {
    let sign: f32 = if face & 1 == 0 { 1.0 } else { -1.0 };
    if face < 2 { vec3(sign * d.z, -d.y, -sign * d.x) } else { turned(face, sign, d) }
}

/// For the Y and Z faces, both of those are this one map.
fn turned(face: u32, sign: f32, d: Vec3) -> Vec3 {
    if face < 4 { vec3(d.x, sign * d.z, sign * d.y) } else { vec3(sign * d.x, -d.y, sign * d.z) }
}
