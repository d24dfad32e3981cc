//! Short ways to write a kernel together with its test.

use std::fmt::Debug;

use cajeta::prelude::*;
use cajeta::{Element, Layout, Result};

use crate::common::{self, output};

/// Runs `test` on every device that has what the kernel needs, and says so if the adapter itself has not.
#[track_caller]
pub fn where_supported(layout: &Layout, test: impl FnMut(&Device) -> Result<()>) {
    let supports = |device: &&Device| common::has(device, layout.features);
    if common::gpu().is_some_and(|device| !supports(&device)) {
        common::announce(&format!(
            "the adapter lacks {}: the wgpu half of a test did NOT run",
            layout.features
        ));
    }
    common::on([Some(common::cpu()), common::gpu(), common::basic_gpu()].map(|it| it.filter(supports)), test);
}

/// Each row is a test of one block, whose inputs come once from buffers and once as constants.
macro_rules! rows {
    ($($name:ident($($input:ident: $ty:ty = $value:expr),*) -> $result:ty $body:block == $expected:expr;)*) => {$(
        #[test]
        #[allow(unused_assignments, unused_variables, unused_braces, clippy::all)]
        fn $name() {
            #[kernel]
            fn row($($input: &[$ty],)* twice: &mut [$result]) {
                twice[0] = { $(let $input = $input[0];)* $body };
                twice[1] = { $(let $input: $ty = $value;)* $body };
            }
            $crate::harness::where_supported(&row::LAYOUT, |device| {
                $(let $input = KernelBuffer::<$ty>::from_slice(device, &[$value])?;)*
                let results = $crate::common::output(device, 2, |stream, out| row::launch(stream, 1, $(&$input,)* out))?;
                assert_eq!(results, [$expected; 2]);
                Ok(())
            });
        }
    )*};
}

/// A test that each expression gives on a GPU what it gives natively, for every pair of the values.
macro_rules! agrees {
    ($name:ident($a:ident, $b:ident: $ty:ty = $values:expr) -> $result:ty, $same:expr, [$($expr:expr),* $(,)?]) => {
        #[test]
        #[allow(unused_variables, clippy::all)]
        fn $name() {
            #[kernel]
            fn pairs(inputs: &[$ty], results: &mut [$result]) {
                let ($a, $b) = (inputs[thread_id().x as usize], inputs[thread_id().y as usize]);
                let mut position = thread_index();
                $(
                    results[position] = ($expr) as $result;
                    position += inputs.len() * inputs.len();
                )*
                assert!(position >= results.len());
            }
            let texts = [$(stringify!($expr)),*];
            $crate::harness::compare_with_native(&pairs::LAYOUT, &$values, &texts, $same, |stream, values, out| {
                pairs::launch(stream, [values.len(); 2], values, out)
            });
        }
    };
}

pub fn compare_with_native<T: Element + Debug, R: Element + Debug>(
    layout: &Layout,
    values: &[T],
    texts: &[&str],
    same: impl Fn(R, R) -> bool,
    launch: impl Fn(&mut KernelStream, &KernelBuffer<T>, &mut KernelBuffer<R>) -> Result<()>,
) {
    let (count, pairs) = (values.len(), values.len().pow(2));
    let run = |device: &Device| {
        let values = KernelBuffer::from_slice(device, values)?;
        output(device, pairs * texts.len(), |stream, out| launch(stream, &values, out))
    };
    let native = run(common::cpu()).unwrap();
    where_supported(layout, |device| {
        let mut differences: Vec<_> = (run(device)?.into_iter().zip(&native).enumerate())
            .filter(|(_, (found, native))| !same(*found, **native))
            .collect();
        differences.dedup_by_key(|(at, _)| *at / pairs);
        let lines = differences.iter().map(|(at, (found, native))| {
            let (text, a, b) = (texts[at / pairs], values[at % count], values[at % pairs / count]);
            format!("`{text}` of {a:?} and {b:?} is {found:?}, and natively {native:?}\n")
        });
        assert!(differences.is_empty(), "{}", lines.collect::<String>());
        Ok(())
    });
}

pub fn equal<T: PartialEq>(a: T, b: T) -> bool {
    a == b
}

/// Equal but for the payload of a NaN.
pub fn identical(a: f32, b: f32) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

/// Within about what WGSL promises of its functions.
pub fn close(a: f32, b: f32) -> bool {
    identical(a, b) || (b.is_finite() && (a - b).abs() <= 5e-4 * b.abs().max(1.0))
}
