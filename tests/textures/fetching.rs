//! Exact reads, sizes and their faults, for each shape.

use cajeta::prelude::*;

use crate::{each_device, message, output};

/// Counts up from 0 through level 0, and from 100 through level 1.
fn counting<S: cajeta::Shape>(device: &Device, size: S::Size) -> cajeta::Texture<S, i32> {
    let mut texture = cajeta::Texture::with_size(device, size, TextureFormat::R16Sint, 2).unwrap();
    for level in 0..2 {
        let len = texture.download_level(level).unwrap().len();
        texture.upload_level(level, &(level as i32 * 100..).take(len).collect::<Vec<_>>()).unwrap();
    }
    texture
}

/// Makes a function that gives what `$read` does for the texture `$t` and the position `$p`.
macro_rules! reader {
    ($texture:expr, |$t:ident: $shape:ident, $p:ident: $position:ident| $($read:tt)*) => {{
        #[kernel]
        fn read($t: &$shape<i32>, $p: $position, out: &mut [IVec4]) {
            out[0] = $($read)*;
        }
        |at: [_; 4]| {
            let texture = &$texture;
            let texels = output(texture.device(), 1, |stream, out| read::launch(stream, 1, texture, at.into(), out));
            texels.map(|texels| {
                assert_eq!(texels[0].yzw(), IVec3::Z);
                texels[0].x
            })
        }
    }};
}

#[test]
fn one_dimension() {
    each_device(|device| {
        let texture = counting(device, [5]);
        let fetch = reader!(texture, |t: Texture1D, p: UVec4| t.fetch(p.x));
        let lod = reader!(texture, |t: Texture1D, p: UVec4| t.fetch_lod(p.x, p.w));
        let clamped = reader!(texture, |t: Texture1D, p: IVec4| t.fetch_clamped(p.x));
        assert_eq!([fetch([4, 0, 0, 0]), lod([1, 0, 0, 1]), clamped([9, 0, 0, 0])], [Ok(4), Ok(101), Ok(4)]);
        assert_eq!(message(fetch([5, 0, 0, 0])), "texel out of bounds: the size is 5 but the texel is 5");
    });
}

#[test]
fn two_dimensions() {
    each_device(|device| {
        let texture = counting(device, [5, 4]);
        let fetch = reader!(texture, |t: Texture2D, p: UVec4| t.fetch(p.x, p.y));
        let lod = reader!(texture, |t: Texture2D, p: UVec4| t.fetch_lod(p.x, p.y, p.w));
        let clamped = reader!(texture, |t: Texture2D, p: IVec4| t.fetch_clamped(p.x, p.y));
        assert_eq!([fetch([4, 2, 0, 0]), lod([4, 3, 0, 0]), lod([0, 1, 0, 1])], [Ok(14), Ok(19), Ok(102)]);
        assert_eq!([clamped([i32::MIN, i32::MAX, 0, 0]), clamped([2, -1, 0, 0])], [Ok(15), Ok(2)]);
        assert_eq!(
            message(fetch([5, 0, 0, 0])),
            "texel out of bounds: the size is 5x4 but the texel is (5, 0)"
        );
        assert_eq!(
            message(lod([0, 2, 0, 1])),
            "texel out of bounds: the size is 2x2 but the texel is (0, 2)"
        );
        for level in [2, 33] {
            let want = format!("level out of bounds: the texture has 2 levels but the level is {level}");
            assert_eq!(message(lod([9, 0, 0, level])), want);
        }
    });
}

#[test]
fn three_dimensions() {
    each_device(|device| {
        let texture = counting(device, [2, 3, 5]);
        let fetch = reader!(texture, |t: Texture3D, p: UVec4| t.fetch(p.x, p.y, p.z));
        let lod = reader!(texture, |t: Texture3D, p: UVec4| t.fetch_lod(p.x, p.y, p.z, p.w));
        let clamped = reader!(texture, |t: Texture3D, p: IVec4| t.fetch_clamped(p.x, p.y, p.z));
        assert_eq!(
            [fetch([1, 2, 3, 0]), lod([0, 0, 1, 1]), clamped([-1, 1, 7, 0])],
            [Ok(23), Ok(101), Ok(26)]
        );
        assert_eq!(
            message(lod([0, 0, 2, 1])),
            "texel out of bounds: the size is 1x1x2 but the texel is (0, 0, 2)"
        );
    });
}

#[test]
fn layers_do_not_shrink() {
    each_device(|device| {
        let texture = counting(device, [2, 3, 5]);
        let fetch = reader!(texture, |t: Texture2DArray, p: UVec4| t.fetch(p.x, p.y, p.z));
        let lod = reader!(texture, |t: Texture2DArray, p: UVec4| t.fetch_lod(p.x, p.y, p.z, p.w));
        let clamped = reader!(texture, |t: Texture2DArray, p: IVec4| t.fetch_clamped(p.x, p.y, p.z as u32));
        assert_eq!(
            [fetch([1, 2, 3, 0]), lod([0, 0, 4, 1]), clamped([-1, 1, -1, 0])],
            [Ok(23), Ok(104), Ok(26)]
        );
        assert_eq!(
            message(fetch([0, 0, 5, 0])),
            "texel out of bounds: the size is 2x3x5 but the texel is (0, 0, 5)"
        );
    });
}

#[test]
fn the_faces_of_a_cube() {
    each_device(|device| {
        let texture = counting(device, [3]);
        let fetch = reader!(texture, |t: TextureCube, p: UVec4| t.fetch(p.x, p.y, p.z));
        let lod = reader!(texture, |t: TextureCube, p: UVec4| t.fetch_lod(p.x, p.y, p.z, p.w));
        assert_eq!([fetch([1, 2, 5, 0]), lod([0, 0, 4, 1])], [Ok(52), Ok(104)]);
        assert_eq!(
            message(fetch([0, 0, 6, 0])),
            "texel out of bounds: the size is 3x3x6 but the texel is (0, 0, 6)"
        );
    });
}

#[test]
fn kernel_and_host_know_the_sizes() {
    #[kernel]
    fn sizes(
        row: &Texture1D<i32>,
        flat: &Texture2D<i32>,
        deep: &Texture3D<i32>,
        array: &Texture2DArray<i32>,
        cube: &TextureCube<i32>,
        out: &mut [[u32; 7]],
    ) {
        out[0] = [row.width(), row.size(), row.levels(), 0, 0, 0, 0];
        out[1] = [flat.width(), flat.height(), flat.size().x, flat.size().y, flat.levels(), 0, 0];
        out[2] = [
            deep.width(),
            deep.height(),
            deep.depth(),
            deep.size().x,
            deep.size().y,
            deep.size().z,
            deep.levels(),
        ];
        out[3] = [
            array.width(),
            array.height(),
            array.layers(),
            array.size().x,
            array.size().y,
            array.levels(),
            0,
        ];
        out[4] = [cube.width(), cube.height(), cube.size().x, cube.size().y, cube.levels(), 0, 0];
    }

    each_device(|device| {
        let format = TextureFormat::R8Sint;
        let row = Texture1D::new(device, 9).unwrap();
        let flat = Texture2D::with_levels(device, 8, 7, format, 4).unwrap();
        let deep = Texture3D::with_format(device, 2, 3, 4, format).unwrap();
        let array = Texture2DArray::with_levels(device, 5, 4, 6, format, 3).unwrap();
        let cube = TextureCube::with_levels(device, 3, format, 2).unwrap();
        let got =
            output(device, 5, |stream, out| sizes::launch(stream, 1, &row, &flat, &deep, &array, &cube, out));
        let want = [
            [9, 9, 1, 0, 0, 0, 0],
            [8, 7, 8, 7, 4, 0, 0],
            [2, 3, 4, 2, 3, 4, 1],
            [5, 4, 6, 5, 4, 3, 0],
            [3, 3, 3, 3, 2, 0, 0],
        ];
        assert_eq!(got.unwrap(), want);
        assert_eq!(
            [flat.width(), flat.height(), flat.levels(), deep.depth(), array.layers()],
            [8, 7, 4, 4, 6]
        );
        assert_eq!((flat.size(), deep.size().z), (uvec2(8, 7), 4));
        assert_eq!(row.format(), TextureFormat::R32Sint);
        assert_eq!(format!("{flat:?}"), "Texture2D { size: 8x7, format: R8Sint, levels: 4 }");
    });
}
