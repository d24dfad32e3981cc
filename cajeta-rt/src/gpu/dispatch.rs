//! Records a launch: picks the variant, binds the arguments and dispatches the grid.

use std::num::NonZero;

use smallvec::SmallVec;
use wgpu::{BindingResource, BufferUsages};

use super::pipelines::Pipeline;
use super::timestamps::Timed;
use super::{FaultRecord, Gpu, once};
use crate::kernel::Plan;
use crate::launch::{Call, Object};
use crate::resource::Id;
use crate::{BindingKind, Layout, Result, Word};

/// The room for one batch's parameter blocks.
pub(super) const PARAMETER_BUFFER_BYTES: u64 = 64 << 10;

/// A launch that is ready to be recorded.
struct Dispatch<'a> {
    call: &'a Call<'a>,
    plan: Plan,
    pipeline: &'a Pipeline,
    bind_group: wgpu::BindGroup,
}

fn binds(layout: &Layout, kind: BindingKind) -> bool {
    layout.bindings.iter().any(|binding| binding.kind == kind)
}

impl Gpu {
    fn value_of(&self, word: Word, call: &Call<'_>, pipeline_number: u32, first_group: [u32; 3]) -> u32 {
        match word {
            Word::Zero => 0,
            Word::GridSize(axis) => call.grid[usize::from(axis)],
            Word::FirstGroup(axis) => first_group[usize::from(axis)],
            Word::Hardware => self.is_hardware.into(),
            Word::Kernel => pipeline_number,
            Word::Argument { index, word } => call.word(index, word),
        }
    }

    /// Records a launch whose grid is not empty, and says whether it can fault.
    pub fn launch<'a>(
        &self,
        call: &Call<'_>,
        fault_record: impl FnOnce() -> Result<&'a FaultRecord>,
    ) -> Result<bool> {
        let fallback = call.resources.iter().any(|argument| argument.bound.needs_fallback);
        let plan = call.kernel.plan(call.grid, fallback, self.features, &self.limits);
        let layout = &plan.variant.layout;
        let constants = layout.constants.iter().map(|&word| self.value_of(word, call, 0, [0; 3])).collect();
        let pipeline = &self.pipeline(call.kernel.name(), plan.variant, constants)?;
        let record = binds(layout, BindingKind::Fault).then(fault_record).transpose()?;
        let bind_group = self.bind_group(call, layout, pipeline, record)?;
        let dispatch = Dispatch { call, plan, pipeline, bind_group };

        let most = self.limits.max_compute_workgroups_per_dimension as usize;
        let firsts = |axis: usize| (0..plan.groups[axis]).step_by(most);
        for z in firsts(2) {
            for y in firsts(1) {
                firsts(0).try_for_each(|x| self.dispatch(&dispatch, [x, y, z]))?;
            }
        }
        Ok(record.is_some())
    }

    fn bind_group(
        &self,
        call: &Call<'_>,
        layout: &Layout,
        pipeline: &Pipeline,
        record: Option<&FaultRecord>,
    ) -> Result<wgpu::BindGroup> {
        let mut key: SmallVec<Id, 10> =
            call.resources.iter().map(|argument| argument.bound.resource.id()).collect();
        key.push(pipeline.id);
        key.extend(record.map(|record| record.id));
        if let Some(bind_group) = self.bind_groups.lock().get(&key) {
            return Ok(bind_group);
        }

        let entries = (0..).zip(layout.bindings).map(|(index, binding)| {
            let resource = match binding.kind {
                BindingKind::Parameters => BindingResource::Buffer(wgpu::BufferBinding {
                    buffer: self.parameter_buffer()?,
                    offset: 0,
                    size: NonZero::new(4 * layout.parameters.len() as u64),
                }),
                BindingKind::Fault => record.expect("the layout binds one").buffer.as_entire_binding(),
                BindingKind::Argument { index, part } => match call.resource(index.into()).bound.object {
                    Object::Buffer(buffer) => buffer.as_entire_binding(),
                    Object::Texture(views, _) => BindingResource::TextureView(&views[usize::from(part)]),
                    Object::Sampler(sampler) => BindingResource::Sampler(sampler),
                    Object::Elements(_) | Object::Host(_) => unreachable!("the argument is on this device"),
                },
            };
            Ok(wgpu::BindGroupEntry { binding: index, resource })
        });
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some(call.kernel.name()),
            layout: &pipeline.bind_group_layout,
            entries: &entries.collect::<Result<Vec<_>>>()?,
        };
        let bind_group = self.scoped(0, || self.device.create_bind_group(&descriptor))?;
        self.bind_groups.lock().insert(&key, bind_group.clone());
        Ok(bind_group)
    }

    fn parameter_buffer(&self) -> Result<&wgpu::Buffer> {
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        once(&self.parameters, || self.create_buffer("cajeta parameters", PARAMETER_BUFFER_BYTES, usage))
    }

    /// Records as much of the grid, from `first_group` on, as one dispatch can cover.
    fn dispatch(&self, dispatch: &Dispatch<'_>, first_group: [u32; 3]) -> Result<()> {
        let Dispatch { call, plan: Plan { variant, groups }, pipeline, bind_group } = dispatch;
        let words = variant
            .layout
            .parameters
            .iter()
            .map(|&word| self.value_of(word, call, pipeline.number, first_group));
        let words: SmallVec<u32, 64> = words.collect();
        let parameters: &[u8] = bytemuck::cast_slice(&words);

        let mut guard = self.recorder()?;
        let recorder = &mut *guard;
        let mut offset = None;
        if binds(&variant.layout, BindingKind::Parameters) {
            let alignment = self.limits.min_uniform_buffer_offset_alignment as usize;
            if recorder.batch.parameters.len() + parameters.len() > PARAMETER_BUFFER_BYTES as usize {
                self.submit(recorder)?;
            }
            let blocks = &mut recorder.batch.parameters;
            offset = Some(blocks.len() as u32);
            blocks.extend_from_slice(parameters);
            blocks.resize(blocks.len().next_multiple_of(alignment), 0);
        }
        recorder.batch.threads += call.grid.into_iter().map(u64::from).product::<u64>();

        let timed = self.profiler.is_running();
        let pass = match timed {
            true => {
                let timed = Timed { kernel: call.kernel.name(), launches: (first_group == [0; 3]).into() };
                recorder.timestamps.begin_pass(self, &mut recorder.batch, timed)?
            }
            false => recorder.batch.pass(&self.device),
        };
        if pass.pipeline.replace(pipeline.id) != Some(pipeline.id) {
            pass.commands.set_pipeline(&pipeline.pipeline);
        }
        if offset.is_some() || pass.bind_group.as_ref() != Some(bind_group) {
            pass.commands.set_bind_group(0, bind_group, offset.as_slice());
            pass.bind_group = Some(bind_group.clone());
        }
        if variant.immediates && !parameters.is_empty() {
            pass.commands.set_immediates(0, parameters);
        }
        let most = self.limits.max_compute_workgroups_per_dimension;
        let [x, y, z] = [0, 1, 2].map(|axis| (groups[axis] - first_group[axis]).min(most));
        pass.commands.dispatch_workgroups(x, y, z);
        if timed {
            recorder.batch.end_pass();
        }
        self.recorded(guard)
    }
}
