//! A kernel's `WGSL` and `LAYOUT` are enough to run it without the runtime.

use cajeta::prelude::*;
use cajeta::wgpu::util::{BufferInitDescriptor, DeviceExt};
use cajeta::wgpu::{self, BufferUsages};
use cajeta::{BindingKind, Layout, Word};

use crate::common::adapter;

#[kernel]
fn scale(factor: u32, source: &[u32], out: &mut [u32]) {
    out[thread_index()] = factor * source[thread_index()];
}

fn buffer(device: &wgpu::Device, words: &[u32]) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC;
    device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(words),
        usage,
    })
}

pub fn read(device: &wgpu::Device, buffer: &wgpu::Buffer) -> Vec<u32> {
    let (sender, receiver) = std::sync::mpsc::channel();
    wgpu::util::DownloadBuffer::read_buffer(device, &device.queue(), &buffer.slice(..), move |bytes| {
        sender.send(bytemuck::cast_slice(&bytes.unwrap()).to_vec()).unwrap();
    });
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap()
}

/// Dispatches `threads` threads of `scale` with a factor of 3, and gives its output and its fault record.
fn run_scale(device: &wgpu::Device, threads: u32) -> (Vec<u32>, Vec<u32>) {
    const LAYOUT: Layout = scale::LAYOUT;
    let arguments: [&[u32]; 3] = [&[3], &[1, 3], &[0, 4]];
    let parameters = LAYOUT.parameters.iter().map(|word| match *word {
        Word::GridSize(axis) => [threads, 1, 1][usize::from(axis)],
        Word::Argument { index, word } => arguments[usize::from(index)][usize::from(word)],
        Word::Zero | Word::FirstGroup(_) | Word::Kernel | Word::Hardware => 0,
    });
    let parameters = buffer(device, &parameters.collect::<Vec<_>>());
    let (source, out, faults) =
        (buffer(device, &[9, 1, 2, 3]), buffer(device, &[0; 4]), buffer(device, &[0; 32]));

    let (mut layout_entries, mut entries) = (Vec::new(), Vec::new());
    for (binding, entry) in (0..).zip(LAYOUT.bindings) {
        let bound = match entry.kind {
            BindingKind::Parameters => &parameters,
            BindingKind::Fault => &faults,
            BindingKind::Argument { index, .. } => [&source, &out][usize::from(index) - 1],
        };
        let visibility = wgpu::ShaderStages::COMPUTE;
        layout_entries.push(wgpu::BindGroupLayoutEntry { binding, visibility, ty: entry.ty, count: None });
        entries.push(wgpu::BindGroupEntry { binding, resource: bound.as_entire_binding() });
    }
    let layout = device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &layout_entries });
    let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &entries,
    });
    let layouts =
        wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
    let shader =
        wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(scale::WGSL.into()) };
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layouts)),
        module: &device.create_shader_module(shader),
        entry_point: Some(LAYOUT.entry_point),
        compilation_options: Default::default(),
        cache: None,
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bind_group, &[]);
    pass.dispatch_workgroups(threads.div_ceil(LAYOUT.workgroup_size[0]), 1, 1);
    drop(pass);
    device.queue().submit([encoder.finish()]);
    (read(device, &out), read(device, &faults))
}

#[test]
fn a_kernel_runs_from_its_wgsl_and_layout() {
    assert!(scale::LAYOUT.features.is_empty());
    let Some(adapter) = adapter() else { return };
    let (device, _queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    assert_eq!(run_scale(&device, 3), (vec![3, 6, 9, 0], vec![0; 32]));

    let (_, record) = run_scale(&device, 4);
    assert_ne!(record[0], 0);
    assert_eq!(record[3..6], [3, 0, 0]);
    let site = scale::LAYOUT.fault_sites[record[2] as usize];
    assert_eq!((site.message)(&record[6..]), "index out of bounds: the len is 3 but the index is 3");
    assert_eq!(site.file, file!());
}
