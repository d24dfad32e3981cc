//! A kernel's `WGSL` and `LAYOUT` are enough to run it without the runtime.

use cajeta::prelude::*;
use cajeta::wgpu::util::{BufferInitDescriptor, DeviceExt};
use cajeta::wgpu::{self, BufferUsages};
use cajeta::{BindingKind, Layout, Word};

use crate::common::{adapter, row_descriptor};

#[kernel]
fn scale(factor: u32, source: &[u32], out: &mut [u32]) {
    out[thread_index()] = factor * source[thread_index()];
}

#[kernel]
fn sample_row(src: &Texture2D, sampler: &Sampler, out: &mut [u32]) {
    let i = thread_index();
    out[i] = (src.sample(sampler, i as f32 + 0.6, 0.5).x * 255.0).round() as u32;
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

/// A kernel's argument: its words, and what to bind for it.
type Argument<'a> = (&'a [u32], Option<wgpu::BindingResource<'a>>);

/// Dispatches a line of `threads` threads, and gives the fault record.
fn dispatch(
    device: &wgpu::Device,
    (wgsl, kernel): (&str, Layout),
    threads: u32,
    arguments: &[Argument],
) -> Vec<u32> {
    let value_of = |word: &Word| match *word {
        Word::GridSize(axis) => [threads, 1, 1][usize::from(axis)],
        Word::Argument { index, word } => arguments[usize::from(index)].0[usize::from(word)],
        Word::Zero | Word::FirstGroup(_) | Word::Kernel | Word::Hardware => 0,
    };
    let parameters = buffer(device, &kernel.parameters.iter().map(value_of).collect::<Vec<_>>());
    let faults = buffer(device, &[0; 32]);
    let ids: Vec<_> = (0..kernel.constants.len()).map(|id| id.to_string()).collect();
    let constants: Vec<_> =
        ids.iter().zip(kernel.constants).map(|(id, word)| (id.as_str(), value_of(word).into())).collect();

    let (mut layout_entries, mut entries) = (Vec::new(), Vec::new());
    for (binding, entry) in (0..).zip(kernel.bindings) {
        let resource = match entry.kind {
            BindingKind::Parameters => parameters.as_entire_binding(),
            BindingKind::Fault => faults.as_entire_binding(),
            BindingKind::Argument { index, .. } => arguments[usize::from(index)].1.clone().unwrap(),
        };
        let visibility = wgpu::ShaderStages::COMPUTE;
        layout_entries.push(wgpu::BindGroupLayoutEntry { binding, visibility, ty: entry.ty, count: None });
        entries.push(wgpu::BindGroupEntry { binding, resource });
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
    let shader = wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(wgsl.into()) };
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layouts)),
        module: &device.create_shader_module(shader),
        entry_point: Some(kernel.entry_point),
        compilation_options: wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
        cache: None,
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bind_group, &[]);
    pass.dispatch_workgroups(threads.div_ceil(kernel.workgroup_size[0]), 1, 1);
    drop(pass);
    device.queue().submit([encoder.finish()]);
    read(device, &faults)
}

/// Runs `scale` with a factor of 3, and gives its output and its fault record.
fn run_scale(device: &wgpu::Device, threads: u32) -> (Vec<u32>, Vec<u32>) {
    let (source, out) = (buffer(device, &[9, 1, 2, 3]), buffer(device, &[0; 4]));
    let arguments: [Argument; 3] =
        [(&[3], None), (&[1, 3], Some(source.as_entire_binding())), (&[0, 4], Some(out.as_entire_binding()))];
    let record = dispatch(device, (scale::WGSL, scale::LAYOUT), threads, &arguments);
    (read(device, &out), record)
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

#[test]
fn a_samplers_words_carry_what_wgpu_lacks() {
    let Some(adapter) = adapter() else { return };
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let descriptor = row_descriptor(4, wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::TEXTURE_BINDING);
    let texture = device.create_texture_with_data(&queue, &descriptor, Default::default(), &[10, 20, 30, 40]);
    let (view, sampler) =
        (texture.create_view(&Default::default()), device.create_sampler(&Default::default()));

    for (normalized_coords, expected) in [(false, [10, 20, 30, 40]), (true, [30, 40, 40, 40])] {
        let out = buffer(&device, &[0; 4]);
        let arguments: [Argument; 3] = [
            (&[4, 1, 1, 1, 1], Some(wgpu::BindingResource::TextureView(&view))),
            (
                &SamplerDesc { normalized_coords, ..Default::default() }.words(),
                Some(wgpu::BindingResource::Sampler(&sampler)),
            ),
            (&[0, 4], Some(out.as_entire_binding())),
        ];
        assert_eq!(dispatch(&device, (sample_row::WGSL, sample_row::LAYOUT), 4, &arguments), [0; 32]);
        assert_eq!(read(&device, &out), expected);
    }
}
