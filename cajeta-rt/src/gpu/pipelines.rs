//! A kernel variant's shader and pipelines, made at its first launch and kept.

use std::ptr;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wgpu::BindingType;

use super::Gpu;
use crate::kernel::{Variant, workgroup};
use crate::resource::{Id, next_id};
use crate::{BindingKind, Error, FaultSite, Result};

/// The values of a variant's pipeline constants.
pub(super) type Constants = SmallVec<u32, 16>;

#[derive(Default)]
pub(super) struct Pipelines {
    /// By the variant's address.
    by_variant: FxHashMap<(usize, Constants), Arc<Pipeline>>,
    /// The kernel and variant of each pipeline, by its number.
    numbered: Vec<(&'static str, &'static Variant)>,
}

pub(super) struct Pipeline {
    pub id: Id,
    /// What its fault records call it.
    pub number: u32,
    pub pipeline: wgpu::ComputePipeline,
    pub bind_group_layout: wgpu::BindGroupLayout,
}

impl Pipelines {
    pub fn fault_site(&self, number: u32, site: u32) -> Option<(&'static str, &'static FaultSite)> {
        let &(kernel, variant) = self.numbered.get(number as usize)?;
        Some((kernel, variant.layout.fault_sites.get(site as usize)?))
    }
}

impl Gpu {
    pub(super) fn pipeline(
        &self,
        kernel: &'static str,
        variant: &'static Variant,
        constants: Constants,
    ) -> Result<Arc<Pipeline>> {
        let key = (ptr::from_ref(variant).addr(), constants);
        if let Some(pipeline) = self.pipelines.lock().by_variant.get(&key) {
            return Ok(pipeline.clone());
        }
        self.check_fit(kernel, variant)?;
        log::debug!("compiling kernel `{kernel}` at optimisation level {} for {}", variant.level, self.name);
        log::trace!(target: "cajeta::wgsl", "// kernel `{kernel}`\n{}", variant.wgsl);
        // The lock is not held meanwhile, so that other threads' launches go on.
        let created = self.create(0, |device| create_pipeline(device, kernel, variant, &key.1));
        let (pipeline, bind_group_layout) = created.map_err(|error| match error {
            Error::Backend(reason) => Error::Backend(format!("kernel `{kernel}` did not compile: {reason}")),
            other => other,
        })?;
        let Pipelines { by_variant, numbered } = &mut *self.pipelines.lock();
        let pipeline = by_variant.entry(key).or_insert_with(|| {
            numbered.push((kernel, variant));
            Arc::new(Pipeline {
                id: next_id(),
                number: numbered.len() as u32 - 1,
                pipeline,
                bind_group_layout,
            })
        });
        Ok(pipeline.clone())
    }

    /// Names what the device lacks for a variant.
    fn check_fit(&self, kernel: &str, variant: &Variant) -> Result<()> {
        let (layout, limits) = (&variant.layout, &self.limits);
        self.require(layout.features, format_args!("kernel `{kernel}`"))?;
        workgroup::check(kernel, layout.workgroup_size, variant.shared_bytes, limits)?;

        let what = format_args!("the size in bytes of the parameters of kernel `{kernel}`");
        let allowed = limits.max_uniform_buffer_binding_size.min(super::dispatch::PARAMETER_BUFFER_BYTES);
        Error::check_limit(
            what,
            4 * layout.parameters.len() as u64,
            "max_uniform_buffer_binding_size",
            allowed,
        )?;

        let [mut buffers, mut textures, mut images, mut samplers] = [0u32; 4];
        for binding in layout.bindings.iter().filter(|binding| binding.kind != BindingKind::Parameters) {
            match binding.ty {
                BindingType::Buffer { .. } => buffers += 1,
                BindingType::Sampler(_) => samplers += 1,
                BindingType::StorageTexture { access, format, .. } => {
                    images += 1;
                    self.check_storage_access(kernel, access, format)?;
                }
                _ => textures += 1,
            }
        }
        let rows = [
            (
                "buffers (with one for faults)",
                buffers,
                "max_storage_buffers_per_shader_stage",
                limits.max_storage_buffers_per_shader_stage,
            ),
            (
                "textures",
                textures,
                "max_sampled_textures_per_shader_stage",
                limits.max_sampled_textures_per_shader_stage,
            ),
            (
                "images",
                images,
                "max_storage_textures_per_shader_stage",
                limits.max_storage_textures_per_shader_stage,
            ),
            ("samplers", samplers, "max_samplers_per_shader_stage", limits.max_samplers_per_shader_stage),
        ];
        rows.into_iter().try_for_each(|(what, count, limit, allowed)| {
            Error::check_limit(
                format_args!("the number of {what} that kernel `{kernel}` binds"),
                count,
                limit,
                allowed,
            )
        })
    }

    fn check_storage_access(
        &self,
        kernel: &str,
        access: wgpu::StorageTextureAccess,
        format: wgpu::TextureFormat,
    ) -> Result<()> {
        let can_read_and_write =
            self.format_features(format).flags.contains(wgpu::TextureFormatFeatureFlags::STORAGE_READ_WRITE);
        if access == wgpu::StorageTextureAccess::ReadWrite && !can_read_and_write {
            return Err(Error::Invalid(format!(
                "kernel `{kernel}` both loads from and stores to a {format:?} image, which `{}` cannot do: \
                 read a second image as a texture",
                self.name
            )));
        }
        Ok(())
    }
}

fn create_pipeline(
    device: &wgpu::Device,
    kernel: &str,
    variant: &Variant,
    constants: &[u32],
) -> (wgpu::ComputePipeline, wgpu::BindGroupLayout) {
    let (label, layout) = (Some(kernel), &variant.layout);
    let source =
        wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(variant.wgsl.into()) };
    // SAFETY: a variant comes from `Kernel::new`, whose caller vouches for the checks that it turns off.
    let module = unsafe { device.create_shader_module_trusted(source, variant.checks()) };

    let entries = (0..).zip(layout.bindings).map(|(index, binding)| {
        let mut ty = binding.ty;
        if let BindingType::Buffer { has_dynamic_offset, .. } = &mut ty {
            *has_dynamic_offset = binding.kind == BindingKind::Parameters;
        }
        wgpu::BindGroupLayoutEntry {
            binding: index,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty,
            count: None,
        }
    });
    let entries = &entries.collect::<Vec<_>>();
    let bind_group_layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
    let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: &[Some(&bind_group_layout)],
        immediate_size: if variant.immediates { 4 * layout.parameters.len() as u32 } else { 0 },
    });

    let ids: Vec<_> = (0..constants.len()).map(|id| id.to_string()).collect();
    let constants: Vec<_> =
        ids.iter().zip(constants).map(|(id, &value)| (id.as_str(), value.into())).collect();
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&pipeline_layout),
        module: &module,
        entry_point: Some(layout.entry_point),
        compilation_options: wgpu::PipelineCompilationOptions {
            constants: &constants,
            zero_initialize_workgroup_memory: false,
        },
        cache: None,
    });
    (pipeline, bind_group_layout)
}
