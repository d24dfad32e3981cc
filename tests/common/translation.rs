//! Has naga translate every shader that a test runs for the back ends that the test does not run on.

use naga::back::pipeline_constants::process_overrides;
use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Hears of each shader through cajeta's log, on the thread that launches it, and so fails that test.
pub struct Translator;

impl log::Log for Translator {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target() == "cajeta::wgsl"
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            translate(&record.args().to_string());
        }
    }

    fn flush(&self) {}
}

/// The languages that the shader was translated to: all that have the features it needs.
pub fn translate(wgsl: &str) -> Vec<&'static str> {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
    let (module, info) = process_overrides(&module, &info, None, &Default::default()).unwrap();
    let fits = |capabilities| Validator::new(ValidationFlags::all(), capabilities).validate(&module).is_ok();

    spv::write_vec(&module, &info, &spv::Options::default(), None).unwrap();
    let mut languages = vec!["SPIR-V"];
    if fits(msl::supported_capabilities()) {
        let options = msl::Options { lang_version: (3, 0), ..Default::default() };
        msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        languages.push("MSL");
    }
    // wgpu offers `f64` on Vulkan alone.
    if fits(hlsl::supported_capabilities() - Capabilities::FLOAT64) {
        let options = hlsl::Options {
            shader_model: hlsl::ShaderModel::V6_2,
            immediates_target: Some(Default::default()),
            ..Default::default()
        };
        hlsl::Writer::new(String::new(), &options, &Default::default()).write(&module, &info, None).unwrap();
        languages.push("HLSL");
    }
    languages
}
