//! The async forms.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use cajeta::prelude::*;
use pollster::block_on;

use crate::common::{expect_fault, gpu, on, on_both_devices};
use crate::kernels::{add, poke};

/// Multi-threaded executors ask for this.
fn sendable<F: Future + Send>(future: F) -> F {
    future
}

#[test]
fn async_calls_give_what_the_blocking_ones_do() {
    on_both_devices(|device| {
        block_on(sendable(async {
            let (mut stream, mut values) = (KernelStream::new(device), KernelBuffer::new(device, 1_000_000)?);
            add::launch(&mut stream, values.len(), 2, &mut values)?;
            stream.sync_async().await?;
            add::launch(&mut stream, 2, 1, &mut values)?;
            assert_eq!(values.download_async().await?[..3], [3, 3, 2]);
            let mut out = [0; 2];
            values.slice(1..3).download_into_async(&mut out).await?;
            assert_eq!(out, [3, 2]);

            poke::launch(&mut stream, 1, 1_000_000, &mut values)?;
            assert_eq!(expect_fault(stream.sync_async().await).kernel, "poke");
            Ok(())
        }))
    });
}

#[test]
fn a_device_opens_asynchronously() {
    on([gpu()], |device| {
        assert_eq!(block_on(sendable(Device::gpu_async()))?.name(), device.name());
        Ok(())
    });
}

#[test]
fn a_dropped_future_loses_no_fault() {
    on_both_devices(|device| {
        let (mut stream, mut values) = (KernelStream::new(device), KernelBuffer::new(device, 1_000_000)?);
        for _ in 0..5 {
            add::launch(&mut stream, values.len(), 1, &mut values)?;
            poke::launch(&mut stream, 1, 1_000_000, &mut values)?;
            let first_poll = pin!(values.download_async()).poll(&mut Context::from_waker(Waker::noop()));
            match first_poll {
                Poll::Ready(result) => expect_fault(result),
                Poll::Pending => expect_fault(stream.sync()),
            };
            stream.sync()?;
        }
        assert_eq!(values.slice(..2).download()?, [5; 2]);
        Ok(())
    });
}
