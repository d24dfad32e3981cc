//! Choosing devices, using several, losing one, and timing on one.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use cajeta::prelude::*;
use cajeta::{Error, wgpu};

use crate::common::{
    adapter, assert_refused, basic_gpu, cpu, expect_error, gpu, is_software, on, on_private_devices, open_gpu,
};
use crate::kernels::{add, add_to};

/// What `Device::new()` gives in a process with these variables.
fn chosen_with(variables: &[(&str, &str)]) -> String {
    let mut child = Command::new(std::env::current_exe().unwrap());
    child
        .args(["devices::print_the_choice", "--exact", "--ignored", "--nocapture"])
        .envs(variables.iter().copied());
    let output = String::from_utf8(child.output().unwrap().stdout).unwrap();
    output.split('|').nth(1).unwrap().into()
}

#[test]
#[ignore = "the child process of `the_environment_steers_the_choice`"]
fn print_the_choice() {
    println!("|{}|", Device::new().map_or_else(|error| error.to_string(), |device| device.name().into()));
}

#[test]
fn the_environment_steers_the_choice() {
    assert_eq!(chosen_with(&[("CAJETA_DEVICE", "cpu")]), "CPU");
    assert!(chosen_with(&[("CAJETA_DEVICE", "tpu")]).contains("\"tpu\": use `gpu` or `cpu`"));

    let no_adapter = ("WGPU_BACKEND", "noop");
    assert_eq!(chosen_with(&[("CAJETA_DEVICE", ""), no_adapter]), "CPU");
    assert!(chosen_with(&[("CAJETA_DEVICE", "gpu"), no_adapter]).starts_with("no usable GPU"));

    on([gpu()], |device| {
        assert_eq!(chosen_with(&[("CAJETA_DEVICE", "gpu")]), device.name());
        assert_eq!(
            chosen_with(&[("CAJETA_DEVICE", "")]),
            if is_software(device) { "CPU" } else { device.name() }
        );
        Ok(())
    });
}

/// `scripts/test` runs this alone, to learn whether it has to install a driver.
#[test]
fn an_adapter_is_listed_if_a_gpu_can_be_opened() {
    let opens = !chosen_with(&[("CAJETA_DEVICE", "gpu")]).starts_with("no usable GPU");
    assert_eq!(adapter().is_some(), opens);
}

#[test]
fn handles_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Device, KernelStream, KernelBuffer<f32>, cajeta::KernelSlice<'_, f32>, Error)>();
}

#[test]
fn a_resource_of_another_device_is_refused() {
    let (other_cpu, other_gpu) =
        (Device::cpu(), adapter().map(|adapter| Device::from_adapter(adapter).unwrap()));
    on([Some(cpu()), gpu()], |device| {
        let (mut stream, mut own) = (KernelStream::new(device), KernelBuffer::from_slice(device, &[1])?);
        for other in [Some(&other_cpu), other_gpu.as_ref()].into_iter().flatten() {
            let mut foreign = KernelBuffer::from_slice(other, &[5])?;
            let refused = add_to::launch(&mut stream, 1, &foreign, 1, &mut own);
            assert_refused(refused, &["`source`", "`add_to`", "another device", other.name(), device.name()]);
            assert!(matches!(
                expect_error(add::launch(&mut stream, 1, 1, &mut foreign)),
                Error::WrongDevice { .. }
            ));
            assert!(matches!(expect_error(own.copy_from(&foreign)), Error::WrongDevice { .. }));

            add::launch(&mut KernelStream::new(other), 1, 1, &mut foreign)?;
            assert_eq!(foreign.download()?, [6]);
        }
        add::launch(&mut stream, 1, 1, &mut own)?;
        assert_eq!(own.download()?, [2]);
        Ok(())
    });
}

#[test]
fn every_call_on_a_destroyed_device_is_an_error() {
    #[track_caller]
    fn assert_lost<T>(result: cajeta::Result<T>) {
        assert!(matches!(expect_error(result), Error::DeviceLost { .. }));
    }

    on([open_gpu(|_| {}).as_ref()], |device| {
        let (mut stream, mut values) =
            (KernelStream::new(device), KernelBuffer::from_slice(device, &[1; 8])?);
        let (other, mut image) = (KernelBuffer::new(device, 8)?, Image2D::<R32Float>::new(device, 2, 2)?);
        add::launch(&mut stream, 8, 1, &mut values)?;
        assert_eq!(values.download()?, [2; 8]);
        add::launch(&mut stream, 8, 1, &mut values)?;
        device.flush()?;
        add::launch(&mut stream, 8, 1, &mut values)?;

        device.raw().unwrap().destroy();
        assert_lost(stream.sync());
        assert_lost(values.download());
        assert_lost(pollster::block_on(values.download_async()));
        assert_lost(values.upload(&[0; 8]));
        assert_lost(values.fill(0));
        assert_lost(values.copy_from(&other));
        assert_lost(image.download());
        assert_lost(image.upload(&[0.0; 4]));
        assert_lost(add::launch(&mut stream, 8, 1, &mut values));
        assert_lost(add_to::launch(&mut KernelStream::new(device), 8, &other, 1, &mut values));
        assert_lost(KernelBuffer::<u32>::new(device, 1));
        assert_lost(Image2D::<R32Float>::new(device, 1, 1));
        assert_lost(Sampler::linear(device));
        assert_lost(device.flush());
        assert_lost(KernelStream::new(device).sync());
        Ok(())
    });
}

#[test]
fn a_device_destroyed_under_busy_threads_ends_them_with_errors() {
    on([open_gpu(|_| {}).as_ref()], |device| {
        let started = std::sync::Barrier::new(5);
        let work = || -> cajeta::Result<()> {
            let (mut stream, mut values) = (KernelStream::new(device), KernelBuffer::new(device, 8)?);
            for round in 0.. {
                values.upload(&[round; 8])?;
                add::launch(&mut stream, 8, 1, &mut values)?;
                assert_eq!(values.download()?, [round + 1; 8]);
                if round == 3 {
                    started.wait();
                }
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..4).map(|_| scope.spawn(work)).collect();
            started.wait();
            // wgpu refuses, by a panic, while any thread is inside mapped memory.
            while catch_unwind(AssertUnwindSafe(|| device.raw().unwrap().destroy())).is_err() {}
            threads.into_iter().for_each(|thread| assert_refused(thread.join().unwrap(), &["is lost"]));
        });
        Ok(())
    });
}

#[test]
#[ignore = "needs a real GPU: software Vulkan has no memory budget"]
fn running_out_of_memory_is_an_error_and_the_device_goes_on() {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.memory_budget_thresholds.for_resource_creation = Some(10);
    let adapter =
        pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default())).unwrap();
    on([Some(&Device::from_adapter(&adapter).unwrap())], |device| {
        let mut held = Vec::new();
        let error = loop {
            match KernelBuffer::<u32>::new(device, 1 << 26) {
                Ok(buffer) => held.push(buffer),
                Err(error) => break error,
            }
        };
        assert_eq!(error, Error::OutOfMemory { device: device.name().into(), bytes: 1 << 28 });
        held.truncate(held.len() / 2);
        let mut values = KernelBuffer::new(device, 1 << 26)?;
        add::launch(&mut KernelStream::new(device), values.len(), 7, &mut values)?;
        assert_eq!(values.slice(values.len() - 2..).download()?, [7; 2]);
        Ok(())
    });
}

#[test]
fn a_profile_counts_and_times_each_kernel() {
    on_private_devices(|device| {
        let (mut stream, mut values) = (KernelStream::new(device), KernelBuffer::new(device, 1000)?);
        let mut out = KernelBuffer::new(device, 1000)?;
        add::launch(&mut stream, 1000, 1, &mut values)?;
        device.start_profile()?;
        (0..300).try_for_each(|_| add::launch(&mut stream, 1000, 1, &mut values))?;
        add_to::launch(&mut stream, 1000, &values, 1, &mut out)?;
        let profile = device.finish_profile()?;

        let mut counts: Vec<_> =
            profile.kernels.iter().map(|kernel| (kernel.name, kernel.launches)).collect();
        counts.sort();
        assert_eq!(counts, [("add", 300), ("add_to", 1)]);
        assert!(!profile.kernels[0].total.is_zero());
        let table = profile.to_string();
        assert!(table.starts_with("kernel   launches") && table.contains("\nadd           300"), "{table}");

        add::launch(&mut stream, 1000, 1, &mut out)?;
        assert!(device.finish_profile()?.kernels.is_empty());
        assert_eq!(out.download()?, [303; 1000]);
        Ok(())
    });
    on([basic_gpu()], |device| {
        assert_refused(device.start_profile(), &["TIMESTAMP_QUERY"]);
        Ok(())
    });
}
