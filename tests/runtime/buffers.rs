//! Transfers, copies and fills.

use std::fmt::Debug;

use cajeta::glam::{DVec2, Vec3};
use cajeta::{Device, Element, Error, KernelBuffer, KernelStream, Result};

use crate::common::{assert_refused, expect_error, on_both_devices};
use crate::kernels::add;

#[test]
fn a_new_buffer_holds_zeros() {
    on_both_devices(|device| {
        drop(KernelBuffer::from_slice(device, &[7u32; 1000])?);
        assert_eq!(KernelBuffer::<u32>::new(device, 1000)?.download()?, [0; 1000]);
        Ok(())
    });
}

#[test]
fn an_empty_buffer_works() {
    on_both_devices(|device| {
        let mut buffer = KernelBuffer::<f32>::from_slice(device, &[])?;
        buffer.fill(1.0)?;
        buffer.copy_from(&KernelBuffer::new(device, 0)?)?;
        assert!(buffer.is_empty());
        assert_eq!(buffer.download()?, []);
        Ok(())
    });
}

/// Writes every range of a short buffer in each way, and checks all of the buffer each time.
fn write_every_range<T: Element + Debug + PartialEq>(device: &Device, value: impl Fn(u8) -> T) -> Result<()> {
    const LEN: usize = 7;
    let values: Vec<T> = (1..=32).map(&value).collect();
    let source = KernelBuffer::from_slice(device, &values)?;
    let mut expected = [value(0); LEN];
    let mut buffer = KernelBuffer::from_slice(device, &expected)?;
    for range in (0..=LEN).flat_map(|start| (start..=LEN).map(move |end| start..end)) {
        let from = range.end..range.end + range.len();
        buffer.slice_mut(range.clone()).upload(&values[16..][from.clone()])?;
        expected[range.clone()].copy_from_slice(&values[16..][from.clone()]);
        assert_eq!(buffer.download()?, expected, "upload to {range:?}");

        for filler in [value(99), value(0)] {
            buffer.slice_mut(range.clone()).fill(filler)?;
            expected[range.clone()].fill(filler);
            assert_eq!(buffer.download()?, expected, "fill of {range:?}");
        }

        buffer.slice_mut(range.clone()).copy_from(source.slice(from.clone()))?;
        expected[range.clone()].copy_from_slice(&values[from]);
        assert_eq!(buffer.download()?, expected, "copy to {range:?}");
        assert_eq!(buffer.slice(range.clone()).download()?, expected[range]);
    }
    Ok(())
}

#[test]
fn ranges_start_and_end_at_any_element() {
    on_both_devices(|device| {
        write_every_range(device, |n| n)?;
        write_every_range(device, |n| i16::from(n) * -257)?;
        write_every_range(device, |n| [n, n + 100, !n])?;
        write_every_range(device, |n| Vec3::new(0.0, 1.0, 2.0) * f32::from(n))?;
        write_every_range(device, |n| DVec2::new(n.into(), 0.1))
    });
}

#[test]
fn long_transfers_cross_chunks_at_odd_offsets() {
    let mut bytes = vec![0u8; 9_000_001];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    on_both_devices(|device| {
        let mut buffer = KernelBuffer::<u8>::new(device, bytes.len() + 6)?;
        buffer.slice_mut(3..3 + bytes.len()).upload(&bytes)?;
        let all = buffer.download()?;
        assert!(all[..3] == [0; 3] && all[3..][..bytes.len()] == bytes && all[3 + bytes.len()..] == [0; 3]);

        let mut copy = KernelBuffer::<u8>::new(device, bytes.len() + 1)?;
        copy.slice_mut(1..).copy_from(buffer.slice(3..3 + bytes.len()))?;
        let mut out = vec![0; bytes.len()];
        copy.slice(1..).download_into(&mut out)?;
        assert!(out == bytes);
        Ok(())
    });
}

#[test]
fn a_long_copy_keeps_to_its_range() {
    let words = Vec::from_iter(1..=4_200_001u32);
    on_both_devices(|device| {
        let from = KernelBuffer::from_slice(device, &words)?;
        let mut to = KernelBuffer::<u32>::new(device, words.len() + 2)?;
        to.slice_mut(3..words.len() + 1).copy_from(from.slice(2..))?;
        assert!(to.download()? == [&[0; 3], &words[2..], &[0]].concat());
        Ok(())
    });
}

#[test]
fn a_wrong_length_names_both_and_changes_nothing() {
    on_both_devices(|device| {
        let mut buffer = KernelBuffer::from_slice(device, &[1, 2, 3])?;
        assert_refused(buffer.upload(&[9; 5]), &["length 5", "3 is needed"]);
        assert_refused(buffer.copy_from(&KernelBuffer::new(device, 2)?), &["length 2", "3 is needed"]);
        let mut out = [7; 4];
        assert_refused(buffer.download_into(&mut out), &["length 4", "3 is needed"]);
        assert_eq!(out, [7; 4]);
        assert_eq!(buffer.download()?, [1, 2, 3]);
        Ok(())
    });
}

#[test]
fn a_bad_range_is_an_error_where_it_is_used() {
    on_both_devices(|device| {
        let mut buffer = KernelBuffer::from_slice(device, &[1, 2, 3])?;
        let other = KernelBuffer::new(device, 3)?;
        for (start, end) in [(1, 4), (2, 1), (4, 4), (0, usize::MAX)] {
            let expected = Error::InvalidRange { start, end, len: 3 };
            assert_eq!(expect_error(buffer.slice(start..end).download()), expected);
            assert_eq!(expect_error(buffer.slice_mut(start..end).upload(&[0; 3])), expected);
            assert_eq!(expect_error(buffer.slice_mut(start..end).fill(0)), expected);
            assert_eq!(expect_error(buffer.slice_mut(start..end).copy_from(&other)), expected);
            assert_eq!(expect_error(buffer.copy_from(other.slice(start..end))), expected);
        }
        assert_refused(buffer.slice(..=usize::MAX).download(), &["length 3"]);
        assert_eq!(buffer.download()?, [1, 2, 3]);
        Ok(())
    });
}

#[test]
fn a_buffer_past_the_limit_is_refused_by_name() {
    on_both_devices(|device| {
        let limit = device.limits().max_storage_buffer_binding_size;
        for len in [limit as usize / 8 + 1, usize::MAX] {
            let parts = ["max_storage_buffer_binding_size", &limit.to_string()];
            assert_refused(KernelBuffer::<f64>::new(device, len), &parts);
        }
        assert_eq!(KernelBuffer::from_slice(device, &[5u8])?.download()?, [5]);
        Ok(())
    });
}

#[test]
#[ignore = "needs 5 GiB of memory, and a GPU that binds 1.5 GiB"]
fn a_buffer_of_one_and_a_half_gibibytes_works() {
    let len = 3 << 27;
    on_both_devices(|device| {
        let mut buffer = KernelBuffer::from_slice(device, &(0..len).collect::<Vec<u32>>())?;
        add::launch(&mut KernelStream::new(device), len, 1, &mut buffer)?;
        assert!(buffer.download()?.into_iter().eq(1..=len));
        Ok(())
    });
}
